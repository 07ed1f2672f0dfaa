/* Netpbm's binary forms (.pbm, .pgm, .ppm), as Linux's scanners write them, through libvips. */
#include "convert/formats/reader.h"
#include "convert/formats/shared/ending.h"
#include "convert/formats/shared/libvips.h"
#include "convert/formats/shared/rows.h"
#include "convert/formats/shared/text.h"

#define NUMBER "(\\s|#.*)++\\d++"
#define HEADER "\\AP(4|[56]" NUMBER ")" NUMBER NUMBER "\\s"

static bool sniff(Job *job, Source *source)
{
    (void)job;
    return span_has(source->head, 0, SPAN_OF("P")) && text_matches(source->head, HEADER);
}

static bool read_netpbm(Job *job, Source *source)
{
    g_auto(LibvipsPicture) picture = {0};
    if (!libvips_open(job, source, "ppmload_source", &picture)) {
        return false;
    }
    const Page *page = &picture.page;
    bool is_bitmap = span_has(source->head, 0, SPAN_OF("P4"));
    double white = libvips_number(&picture, "ppm-max-value");
    if (!is_bitmap && white != UINT8_MAX && white != UINT16_MAX) {
        return job_refuse(job, CAUSE_UNSUPPORTED_FORM, "its samples count up to %.0f", white);
    }
    uint64_t row_size = is_bitmap ? (page->width + 7) / 8 : rows_size(page);
    uint64_t start = text_match_end(source->head, HEADER);
    return ending_check_rows(job, source, start, start + row_size * page->height, row_size) &&
           libvips_render(job, &picture);
}

const Reader netpbm_reader = {.format = "Netpbm",
                              .traits = TRAIT_UNPROVEN_END,
                              .sniff = sniff,
                              .read = read_netpbm,
                              .missing_package = libvips_missing_package};
