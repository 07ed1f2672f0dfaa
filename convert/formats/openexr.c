/*
 * OpenEXR: the RGB or luminance picture of its first part, as its display window frames it. Not
 * through libvips, which gives the data window, at whatever size and place that has.
 */
#include "convert/formats/reader.h"
#include "convert/formats/shared/ending.h"
#include "convert/formats/shared/rows.h"
#include "convert/formats/shared/scratch.h"
#include "convert/formats/shared/text.h"

#include <ImfCRgbaFile.h>

enum { LIBRARY_ROWS = 256 /* that the library may hold at once */ };

typedef struct {
    int left, top, right, bottom;
} Box;

typedef struct {
    const Source *source;
    ImfInputFile *file;
    Box data, display;
    Page page;
    ImfRgba *line;
} Exr;

static bool sniff(Job *job, Source *source)
{
    (void)job;
    return span_has(source->head, 0, SPAN_OF("v/1\x01"));
}

static bool refuse(Job *job, const Source *source)
{
    Span message = span_of_string(ImfErrorMessage());
    if (text_matches(message, "early end|end of file|is missing|incomplete|unable to read")) {
        return job_refuse(job, CAUSE_CUT_SHORT, "the file ends before its picture does");
    }
    /* The message opens with the scratch file's name, in quotation marks. */
    Span reason = text_after(message, "\". ");
    return ending_refuse_undecodable(job, source, (const char *)(reason.data ?: message.data));
}

/* The library's C interface does not give this attribute: red, green, blue and white. */
static void read_chromaticities(Span head, ColourTags *colour)
{
    Span name = SPAN_OF("\0chromaticities\0\x20\0\0\0");
    Cursor values = cursor_little(span_from(head, span_find(head, name) + name.size));
    for (size_t i = 0; i < 8; i++) {
        union {
            uint32_t bits;
            float value;
        } number = {cursor_u32(&values)};
        colour->chromaticities[(i + 2) % 8] = number.value;
    }
    colour->gamma = values.overrun ? 0 : 1;
}

static bool make_row(Job *job, void *state, uint32_t y, uint8_t *row)
{
    Exr *exr = state;
    int line = exr->display.top + (int)y;
    memset(row, 0, rows_size(&exr->page));
    if (line < exr->data.top || line > exr->data.bottom) {
        return true;
    }
    if (!ImfInputReadPixels(exr->file, line, line)) {
        return refuse(job, exr->source);
    }
    size_t channels = page_channels(&exr->page);
    int64_t last = MIN(exr->data.right, exr->display.right);
    for (int64_t x = MAX(exr->data.left, exr->display.left); x <= last; x++) {
        ImfHalfToFloatArray((int)channels, &exr->line[x - exr->data.left].r,
                            (float *)row + (size_t)(x - exr->display.left) * channels);
    }
    return true;
}

static uint64_t side(int first, int last)
{
    return (uint64_t)((int64_t)last - first + 1);
}

static bool render(Job *job, Exr *exr)
{
    const ImfHeader *header = ImfInputHeader(exr->file);
    Box *data = &exr->data;
    Box *display = &exr->display;
    ImfHeaderDataWindow(header, &data->left, &data->top, &data->right, &data->bottom);
    ImfHeaderDisplayWindow(header, &display->left, &display->top, &display->right,
                           &display->bottom);
    int channels = ImfInputChannels(exr->file);
    if (!(channels & (IMF_WRITE_RGB | IMF_WRITE_Y))) {
        return job_refuse(job, CAUSE_UNSUPPORTED_FORM, "it has no colour or luminance channel");
    }
    uint64_t width = side(display->left, display->right);
    uint64_t height = side(display->top, display->bottom);
    uint64_t data_width = side(data->left, data->right);
    if (!job_allow_size(job, width, height) ||
        !job_allow_size(job, data_width, side(data->top, data->bottom)) ||
        !job_reserve(job, data_width * sizeof(ImfRgba) * LIBRARY_ROWS)) {
        return false;
    }
    exr->page = (Page){.width = (uint32_t)width,
                       .height = (uint32_t)height,
                       .model = MODEL_RGB,
                       .sample = SAMPLE_F32,
                       .colour.highlights = true,
                       .pixel_aspect = ImfHeaderPixelAspectRatio(header),
                       .alpha = channels & IMF_WRITE_A ? ALPHA_PREMULTIPLIED : ALPHA_NONE};
    read_chromaticities(exr->source->head, &exr->page.colour);
    g_autofree ImfRgba *line = g_new0(ImfRgba, data_width);
    exr->line = line;
    ImfInputSetFrameBuffer(exr->file, line - data->left, 1, 0);
    return rows_render(job, exr->page, make_row, exr);
}

static bool read_exr(Job *job, Source *source)
{
    g_autoptr(ScratchFile) copy = scratch_copy(job, source, 0, source->size);
    if (!copy) {
        return false;
    }
    Exr exr = {.source = source, .file = ImfOpenInputFile(copy)};
    if (!exr.file) {
        return refuse(job, source);
    }
    bool done = render(job, &exr);
    ImfCloseInputFile(exr.file);
    return done;
}

const Reader openexr_reader = {
    .format = "OpenEXR", .traits = TRAIT_UNPROVEN_END, .sniff = sniff, .read = read_exr};
