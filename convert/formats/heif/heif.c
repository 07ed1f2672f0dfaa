/* The reader for HEIC, HIF and AVIF, which share the HEIF container. */
#include "convert/formats/heif/codec.h"
#include "convert/formats/heif/photo.h"
#include "convert/formats/reader.h"
#include "convert/library.h"

enum { LEAST_ZERO_TAIL = 64 };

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

/* The primary picture, and after it any others that stand alone, as the pages of a collection. */
static GPtrArray *list_pages(Job *job, const ItemTables *tables, bool is_sequence)
{
    GPtrArray *pages = g_ptr_array_new();
    g_ptr_array_add(pages, (void *)tables->primary);
    for (guint i = 0; i < tables->items->len; i++) {
        Item *item = tables->items->pdata[i];
        if (item->type == FOURCC('t', 'm', 'a', 'p')) {
            job_note(job, NOTE_GAIN_MAP_DROPPED, 0);
        } else if (item != tables->primary && !item->is_part && !item->hidden &&
                   (item_is_coded(item) || item->inputs->len > 0)) {
            item->is_variant || is_sequence ? job_note(job, NOTE_FIRST_FRAME, 0)
                                            : g_ptr_array_add(pages, item);
        }
    }
    if (is_sequence) {
        job_note(job, NOTE_FIRST_FRAME, 0);
    }
    return pages;
}

static bool render(Job *job, const Item *item, Span file, size_t zero_tail)
{
    g_auto(Photo) photo = {0};
    if (!photo_describe(job, item, &photo) || !codec_load(job)) {
        return false;
    }
    uint64_t reserved = job->reserved;
    bool done = photo.is_tiled && codec_is_available(photo.colour.tiles[0])
                    ? photo_render_tiles(job, &photo, (Span){file.data, file.size - zero_tail})
                    : zero_tail < LEAST_ZERO_TAIL && photo_render_with_libheif(job, &photo, file);
    job_release(job, job->reserved - reserved);
    return done;
}

static bool render_pages(Job *job, const Source *source, size_t zero_tail)
{
    g_auto(ItemTables) tables = {0};
    if (!items_parse(job, source->whole, &tables)) {
        return false;
    }
    g_autoptr(GPtrArray) pages = list_pages(job, &tables, has_brand(source, "avismsf1"));
    bool done = job_allow_pages(job, pages->len);
    for (guint i = 0; done && i < pages->len; i++) {
        done = render(job, pages->pdata[i], source->whole, zero_tail);
    }
    return done;
}

static bool read_heif(Job *job, Source *source)
{
    if (!source_load(job, source)) {
        return false;
    }
    size_t zero_tail = source_zero_tail(job, source, source->size);
    if (render_pages(job, source, zero_tail)) {
        return true;
    }
    /* Whatever seemed wrong with a file that ends in zeros, it has not been filled in. */
    if (zero_tail >= LEAST_ZERO_TAIL && job->verdict->machine_errno == 0) {
        job->verdict->cause = CAUSE_NONE;
        job_refuse(job, CAUSE_ZERO_FILLED, "the last %zu bytes are zeros", zero_tail);
    }
    return false;
}

static const char *missing_package(void)
{
    return library_missing_package(LIBRARY_AVCODEC) ?: library_missing_package(LIBRARY_HEIF);
}

const Reader heif_reader = {.format = "HEIC, HEIF, AVIF",
                            .sniff = sniff,
                            .read = read_heif,
                            .missing_package = missing_package};
