/* PDF, and Illustrator files since version 9: each page is drawn, or kept as the scan that it is.
 */
#include "convert/formats/document/pdf.h"
#include "convert/formats/document/ghostscript.h"
#include "convert/formats/reader.h"
#include "convert/formats/shared/ending.h"
#include "convert/formats/shared/text.h"

#include <math.h>

enum {
    HEADER_REACH = 1024,
    TAIL_SIZE = 65536,
    LEAST_SCAN_DPI = 50, /* below this it is a tint or a gradient, stretched over the page */
    KEPT_AS_JPEG = 0,    /* in place of a page's dpi */
};

static const double LEAST_SCAN_SHARE = 0.9; /* of the page */

typedef struct {
    qpdf_data pdf;
    ScratchFile *file, *profile;
    double *dpi; /* for each page */
    uint32_t pages;
} Document;

static void document_clear(Document *document)
{
    qpdf_get_error(document->pdf); /* or qpdf prints it */
    qpdf_cleanup(&document->pdf);
    g_clear_pointer(&document->file, scratch_remove);
    g_clear_pointer(&document->profile, scratch_remove);
    g_free(document->dpi);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Document, document_clear)

static size_t header_offset(Span head)
{
    return span_find(span_first(head, HEADER_REACH), SPAN_OF("%PDF-"));
}

static bool sniff(Job *job, Source *source)
{
    (void)job;
    /* Mail and web servers put a little before the header, but an archive may hold it as well. */
    size_t offset = header_offset(source->head);
    return offset < MIN(source->head.size, HEADER_REACH) &&
           (offset == 0 || (text_is_plain(span_first(source->head, offset)) &&
                            text_contains(source->head, " obj")));
}

/*
 * Each revision ends with %%EOF, and objects after the last are one still to come. Zeros after it
 * are harmless: many programs write out the whole of their buffer.
 */
static bool check_end(Job *job, const Source *source)
{
    uint64_t end = ending_of_content(job, source);
    size_t size = (size_t)MIN(end, TAIL_SIZE);
    g_autofree uint8_t *bytes = g_malloc(size);
    if (!source_read(job, source, end - size, bytes, size)) {
        return false;
    }
    Span tail = {bytes, size};
    if (text_contains(tail, "%%EOF") &&
        !text_matches(text_after_last(tail, "%%EOF"), "\\d \\d+ obj")) {
        return true;
    }
    return job_refuse(job, end == source->size ? CAUSE_CUT_SHORT : CAUSE_ZERO_FILLED,
                      "it does not end with %%%%EOF");
}

/* The pages of these only tell the reader to use Adobe's program. */
static bool check_kind(Job *job, qpdf_data pdf)
{
    qpdf_oh root = qpdf_get_root(pdf);
    QPDF_BOOL is_form = QPDF_FALSE;
    qpdf_oh_get_value_as_bool(pdf, pdf_get(pdf, root, "/NeedsRendering"), &is_form);
    return !(is_form || pdf_has(pdf, root, "/Collection")) ||
           job_refuse(job, CAUSE_UNSUPPORTED_FORM, "it is a portfolio of files, or an XFA form");
}

/* Known at once, where counting them reads every page. */
static uint64_t stated_pages(qpdf_data pdf)
{
    unsigned long long count = 0;
    qpdf_oh tree = pdf_get(pdf, qpdf_get_root(pdf), "/Pages");
    qpdf_oh_get_value_as_ulonglong(pdf, pdf_get(pdf, tree, "/Count"), &count);
    return count;
}

static bool open_document(Job *job, const Source *source, Document *document)
{
    uint64_t offset = header_offset(source->head);
    document->file = scratch_copy(job, source, offset, source->size - offset);
    if (!document->file) {
        return false;
    }
    qpdf_data pdf = document->pdf;
    qpdf_silence_errors(pdf);
    qpdf_set_suppress_warnings(pdf, QPDF_TRUE);
    bool is_read = !(qpdf_read(pdf, document->file, "") & QPDF_ERRORS);
    if (is_read && !job_allow_pages(job, stated_pages(pdf))) {
        return false;
    }
    int pages = is_read ? qpdf_get_num_pages(pdf) : -1;
    if (pages < 0) {
        qpdf_error error = qpdf_get_error(pdf);
        const char *detail = qpdf_get_error_message_detail(pdf, error);
        bool is_locked = qpdf_get_error_code(pdf, error) == qpdf_e_password ||
                         strstr(detail, "encryption") != NULL;
        return job_refuse(job, is_locked ? CAUSE_LOCKED_DOCUMENT : CAUSE_DAMAGED, "%s", detail);
    }
    document->pages = (uint32_t)pages;
    if (!job_allow_pages(job, document->pages) || !check_kind(job, pdf) ||
        !pdf_check_for_holes(job, source, pdf)) {
        return false;
    }
    qpdf_push_inherited_attributes_to_page(pdf);
    return pages > 0 || job_refuse(job, CAUSE_DAMAGED, "it has no pages");
}

/*
 * Without its PDF content, an Illustrator file has a page that repeats a notice, in the language
 * of whoever saved it. Real artwork is marked with its layers; the notice is bare text.
 */
static bool is_adobe_notice(const Job *job, qpdf_data pdf, qpdf_oh page)
{
    PdfMarks marks = pdf_page_marks(job, pdf, page);
    g_autoptr(GBytes) content = pdf_content(pdf, page);
    return marks.has_text && !marks.has_drawing && !marks.has_layers && marks.picture_area == 0 &&
           (marks.has_text_in_form || text_contains(span_of_bytes(content), "PDF"));
}

static double choose_dpi(const Job *job, qpdf_data pdf, const PdfMarks *marks)
{
    if (marks->has_drawing || marks->has_text || marks->dpi < LEAST_SCAN_DPI ||
        marks->picture_area < LEAST_SCAN_SHARE * marks->width * marks->height) {
        return job->recipe->dpi;
    }
    return pdf_cover_is_jpeg(job, pdf, marks) ? KEPT_AS_JPEG : round(marks->dpi * 20) / 20;
}

static uint64_t pixels_along(double points, double dpi)
{
    return (uint64_t)CLAMP(round(points * dpi / POINTS_PER_INCH), 1, 1e12);
}

/* A file prepared for a press names it, as a TIFF does with its embedded profile. */
static qpdf_oh press_profile(qpdf_data pdf)
{
    qpdf_oh intents =
        qpdf_oh_wrap_in_array(pdf, pdf_get(pdf, qpdf_get_root(pdf), "/OutputIntents"));
    return pdf_get(pdf, qpdf_oh_get_array_item(pdf, intents, 0), "/DestOutputProfile");
}

static void note_inks(Job *job, qpdf_data pdf, const PdfMarks *marks)
{
    if (marks->has_inks) {
        double inks = 0;
        qpdf_oh_get_value_as_number(pdf, pdf_get(pdf, press_profile(pdf), "/N"), &inks);
        job_note(job, marks->has_untagged_inks && inks != 4 ? NOTE_CMYK_UNTAGGED : NOTE_CMYK, 0);
    }
}

static bool plan_pages(Job *job, Document *document)
{
    qpdf_data pdf = document->pdf;
    qpdf_oh first = qpdf_get_page_n(pdf, 0);
    bool is_artwork = pdf_has(pdf, pdf_get(pdf, first, "/PieceInfo"), "/Illustrator");
    if (is_artwork) {
        job_name_format(job, "AI");
    }
    if (is_artwork && is_adobe_notice(job, pdf, first)) {
        return job_refuse(job, CAUSE_AI_WITHOUT_PDF, "saved without Create PDF Compatible File");
    }
    for (uint32_t i = 0; i < document->pages; i++) {
        PdfMarks marks = pdf_page_marks(job, pdf, qpdf_get_page_n(pdf, i));
        double dpi = document->dpi[i] =
            is_artwork ? job->recipe->dpi : choose_dpi(job, pdf, &marks);
        note_inks(job, pdf, &marks);
        qpdf_oh_release_all(pdf);
        if (marks.has_broken_picture) {
            return job_refuse(job, CAUSE_DAMAGED, "a picture on page %u is missing, or stops early",
                              i + 1);
        }
        if (!job_allow_size(job, pixels_along(marks.width, dpi), pixels_along(marks.height, dpi))) {
            return false;
        }
    }
    return true;
}

static ScratchFile *cmyk_profile(Job *job, qpdf_data pdf)
{
    g_autoptr(GBytes) profile = pdf_stream(pdf, press_profile(pdf), true);
    return ghostscript_cmyk_profile(job, span_of_bytes(profile));
}

static bool draw_pages(Job *job, Document *document, uint32_t first, uint32_t count)
{
    document->profile = document->profile ?: cmyk_profile(job, document->pdf);
    g_autofree char *from = g_strdup_printf("-dFirstPage=%u", first + 1);
    g_autofree char *to = g_strdup_printf("-dLastPage=%u", first + count);
    /* As on a screen, where the customer saw it, with the annotations that show there. */
    const char *const words[] = {"-dUseCropBox", "-dPrinted=false", from, to,
                                 "-f",           document->file,    NULL};
    Drawing drawing = {.dpi = document->dpi[first],
                       .cmyk_profile = document->profile,
                       .words = words,
                       .pages = count};
    return document->profile && ghostscript_draw(job, &drawing);
}

static bool keep_page(Job *job, qpdf_data pdf, uint32_t index)
{
    PdfMarks marks = pdf_page_marks(job, pdf, qpdf_get_page_n(pdf, index));
    bool rendered = pdf_render_cover(job, pdf, &marks);
    qpdf_oh_release_all(pdf);
    return rendered;
}

static bool read_pdf(Job *job, Source *source)
{
    g_auto(Document) document = {.pdf = qpdf_init()};
    if (!check_end(job, source) || !open_document(job, source, &document)) {
        return false;
    }
    document.dpi = g_new0(double, document.pages);
    bool done = plan_pages(job, &document);
    for (uint32_t first = 0, count; done && first < document.pages; first += count) {
        double dpi = document.dpi[first];
        count = 1;
        while (dpi != KEPT_AS_JPEG && first + count < document.pages &&
               document.dpi[first + count] == dpi) {
            count++;
        }
        done = dpi == KEPT_AS_JPEG ? keep_page(job, document.pdf, first)
                                   : draw_pages(job, &document, first, count);
    }
    return done;
}

const Reader pdf_reader = {.format = "PDF",
                           .traits = TRAIT_GROWS_PAGES,
                           .stands_alone = true,
                           .sniff = sniff,
                           .read = read_pdf,
                           .missing_package = ghostscript_missing_package};
