/* Radiance's RGBE pictures (.hdr), through libvips: linear light, with no limit on highlights. */
#include "convert/formats/reader.h"
#include "convert/formats/shared/ending.h"
#include "convert/formats/shared/libvips.h"
#include "convert/formats/shared/text.h"

enum { PIXEL_SIZE = 4, LONGER_THAN_ANY_RUN = 129 };

static bool sniff(Job *job, Source *source)
{
    (void)job;
    return span_has(source->head, 0, SPAN_OF("#?RADIANCE")) ||
           span_has(source->head, 0, SPAN_OF("#?RGBE"));
}

/* libvips heeds only the numbers in "-Y 480 +X 640". The axis that rows step along comes first. */
static uint8_t orientation_of(Span layout)
{
    static const char *const axes[] = {"-Y+X", "-Y-X", "+Y-X", "+Y+X",
                                       "+X-Y", "-X-Y", "-X+Y", "+X+Y"};
    for (size_t i = 0; i < G_N_ELEMENTS(axes); i++) {
        g_autofree char *pattern = g_strdup_printf("\\A\\%.2s[ \\d]+\\%s", axes[i], axes[i] + 2);
        if (text_matches(layout, pattern)) {
            return (uint8_t)(i + 1);
        }
    }
    return 1;
}

/* libvips takes zeros for black pixels, even among packed rows. */
static bool check_zeros(Job *job, const Source *source, Span rows, uint64_t width)
{
    if (span_has(rows, 0, SPAN_OF("\2\2"))) {
        return !span_has_zeros(rows, LONGER_THAN_ANY_RUN) ||
               ending_refuse_undecodable(job, source, "part of it is overwritten with zeros");
    }
    return ending_check_rows(job, source, source->size - rows.size, source->size,
                             width * PIXEL_SIZE);
}

static bool read_radiance(Job *job, Source *source)
{
    if (!text_matches(source->head, "\n\n.*\n")) {
        return job_refuse(job, CAUSE_CUT_SHORT, "the header does not end");
    }
    if (text_contains(source->head, "FORMAT=32-bit_rle_xyze")) {
        return job_refuse(job, CAUSE_UNSUPPORTED_FORM, "its colours are XYZ");
    }
    g_auto(LibvipsPicture) picture = {0};
    if (!libvips_open(job, source, "radload_source", &picture)) {
        return false;
    }
    Span layout = text_after(source->whole, "\n\n");
    picture.page.orientation = orientation_of(layout);
    picture.page.colour.highlights = true;
    return check_zeros(job, source, text_after(layout, "\n"), picture.page.width) &&
           libvips_render(job, &picture);
}

const Reader radiance_reader = {.format = "Radiance",
                                .traits = TRAIT_UNPROVEN_END,
                                .sniff = sniff,
                                .read = read_radiance,
                                .missing_package = libvips_missing_package};
