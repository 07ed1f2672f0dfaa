/* The reader for HEIC, HIF and AVIF, which share the HEIF container. */
#include "convert/formats/heif/codec.h"
#include "convert/formats/heif/photo.h"
#include "convert/formats/reader.h"

static bool has_brand(const Source *source, const char *brands)
{
    Cursor cursor = cursor_big(source->head);
    size_t end = cursor_u32(&cursor);
    for (size_t at = 8; at < MIN(end, source->head.size); at += 4) {
        for (const char *brand = brands; *brand != '\0'; brand += 4) {
            if (span_has(source->head, at, (Span){(const uint8_t *)brand, 4})) {
                return true;
            }
        }
    }
    return false;
}

static bool sniff(Job *job, Source *source)
{
    if (!span_has(source->head, 4, SPAN_OF("ftyp"))) {
        return false;
    }
    const char *format = has_brand(source, "avifavis")                   ? "AVIF"
                         : has_brand(source, "heicheixheimheishevchevx") ? "HEIC"
                         : has_brand(source, "mif1mif2msf1")             ? "HEIF"
                                                                         : NULL;
    if (format != NULL) {
        job_name_format(job, format);
    }
    return format != NULL;
}

static bool read_heif(Job *job, Source *source)
{
    enum { LEAST_ZERO_TAIL = 64 };
    g_auto(ItemTables) tables = {0};
    g_auto(Photo) photo = {0};
    if (!source_load(job, source)) {
        return false;
    }
    Span file = source->whole;
    size_t zeros = source_zero_tail(job, source, file.size);
    if (!items_parse(job, file, &tables) || !photo_describe(job, &tables, &photo)) {
        if (zeros >= LEAST_ZERO_TAIL) {
            job->verdict->cause =
                CAUSE_ZERO_FILLED; /* the tables themselves were never filled in */
        }
        return false;
    }
    if (has_brand(source, "avismsf1")) {
        job_note(job, NOTE_FIRST_FRAME, 0);
    }
    if (photo.is_tiled && codec_is_available(photo.colour.tiles[0])) {
        return photo_render_tiles(job, &photo, (Span){file.data, file.size - zeros});
    }
    return zeros < LEAST_ZERO_TAIL
               ? photo_render_with_libheif(job, &photo, file)
               : job_refuse(job, CAUSE_ZERO_FILLED, "the last %zu bytes are zeros", zeros);
}

const Reader heif_reader = {.format = "HEIC, HEIF, AVIF", .sniff = sniff, .read = read_heif};
