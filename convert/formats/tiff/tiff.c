/*
 * TIFF and BigTIFF: every page, each with its own size, depth and coding. Not through libvips,
 * which in Debian 12 refuses old-style JPEG, and passes over missing data in silence.
 */
#include "convert/formats/tiff/tiff.h"
#include "convert/formats/reader.h"
#include "convert/formats/shared/ending.h"
#include "convert/formats/shared/text.h"

enum { THUMBNAIL_WIDTH = 320, PADDING = 8 /* zeros that may fairly end compressed data */ };

static bool sniff(Job *job, Source *source)
{
    (void)job;
    return tiff_has_signature(source->head);
}

/* Cameras that write TIFF put a thumbnail second, as Exif does, and do not mark it. */
static bool is_unmarked_thumbnail(const TiffSurvey *survey, size_t index)
{
    uint64_t width = tiff_directory(survey, index)->width;
    return index == 1 && survey->directories->len == 2 && survey->facts.text[FACT_DATE][0] &&
           width <= THUMBNAIL_WIDTH && tiff_directory(survey, 0)->width > 4 * width;
}

/* The full-size directories of the chain; failing those, of its children; else the whole chain. */
static GPtrArray *choose_pages(const TiffSurvey *survey)
{
    GPtrArray *pages = g_ptr_array_new();
    for (int choice = 0; choice < 3 && pages->len == 0; choice++) {
        for (size_t i = 0; i < survey->directories->len; i++) {
            const TiffDirectory *directory = tiff_directory(survey, i);
            bool is_full_size = !directory->is_reduced && !is_unmarked_thumbnail(survey, i);
            if (directory->width > 0 && directory->is_child == (choice == 1) &&
                (is_full_size || choice == 2)) {
                g_ptr_array_add(pages, (void *)directory);
            }
        }
    }
    return pages;
}

static bool ends_with_jpeg_mark(Job *job, const Source *source, uint64_t end)
{
    uint8_t mark[2];
    return end >= sizeof mark && source_read(job, source, end - sizeof mark, mark, sizeof mark) &&
           mark[0] == 0xFF && mark[1] == 0xD9;
}

/* Several of libtiff's decoders make pixels out of zeros without a word. */
static bool check_data(const TiffFile *file, const TiffDirectory *page, const TiffLayout *layout)
{
    Job *job = file->job;
    const Source *source = file->source;
    if (layout->compression == COMPRESSION_NONE) {
        uint64_t row_size = MAX(TIFFScanlineSize64(file->tiff), 1);
        uint64_t size = row_size * layout->page.height * (layout->is_planar ? layout->samples : 1);
        /* Some writers overstate the length of their last strip. */
        uint64_t end = MIN(page->data_end, page->data_start + size);
        return ending_check_rows(job, source, page->data_start,
                                 TIFFIsTiled(file->tiff) ? page->data_end : end, row_size);
    }
    if (page->data_end > source->size) {
        return job_refuse(job, CAUSE_CUT_SHORT, "a page's data runs past the end of the file");
    }
    uint64_t content_end = ending_of_content(job, source);
    /* Fax data is often padded, and its decoders do complain of zeros. */
    return page->data_end < content_end + PADDING || layout->bits == 1 ||
           ends_with_jpeg_mark(job, source, content_end) || ending_refuse_zeros(job);
}

static bool read_page(TiffFile *file, const TiffDirectory *page, Span exif)
{
    TiffLayout layout;
    if (!TIFFSetSubDirectory(file->tiff, page->offset)) {
        return tiff_file_refuse(file);
    }
    if (!tiff_read_layout(file, &layout) || !check_data(file, page, &layout)) {
        return false;
    }
    layout.page.exif = exif;
    file->is_blank_at_end = page->data_end >= ending_of_content(file->job, file->source) + PADDING;
    return tiff_render(file, &layout);
}

static bool check_limits(Job *job, const GPtrArray *pages)
{
    bool allowed = job_allow_pages(job, pages->len);
    for (size_t i = 0; allowed && i < pages->len; i++) {
        const TiffDirectory *page = pages->pdata[i];
        allowed = job_allow_size(job, page->width, page->height);
    }
    return allowed && (pages->len > 0 || job_refuse(job, CAUSE_DAMAGED, "it has no pages"));
}

static bool read_tiff(Job *job, Source *source)
{
    g_auto(TiffSurvey) survey = tiff_survey(job, source);
    g_autoptr(GPtrArray) pages = choose_pages(&survey);
    TiffFile file = {.job = job, .source = source};
    if (!tiff_survey_check(job, &survey) || !check_limits(job, pages) || !tiff_file_open(&file)) {
        return false;
    }
    g_autoptr(GBytes) exif = facts_to_exif(&survey.facts);
    bool done = true;
    for (size_t i = 0; done && i < pages->len; i++) {
        done = read_page(&file, pages->pdata[i], span_of_bytes(exif));
    }
    TIFFClose(file.tiff);
    return done;
}

const Reader tiff_reader = {.format = "TIFF",
                            .traits = TRAIT_GROWS_PAGES | TRAIT_UNPROVEN_END,
                            .sniff = sniff,
                            .read = read_tiff};
