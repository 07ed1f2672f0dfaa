/* Radiance's RGBE pictures (.hdr): linear light, with an exponent shared by each pixel's colours.
 */
#include "convert/formats/reader.h"
#include "convert/formats/shared/ending.h"
#include "convert/formats/shared/rows.h"
#include "convert/formats/shared/text.h"

#include <glib.h>
#include <math.h>

enum { EXPONENT = 3, EXPONENT_BIAS = 128 + 8, RUN = 128 };

typedef struct {
    const Source *source;
    Cursor data;
    Page page;
    bool is_packed;
    uint8_t *line;
} Radiance;

static bool sniff(Job *job, Source *source)
{
    (void)job;
    return span_has(source->head, 0, SPAN_OF("#?RADIANCE")) ||
           span_has(source->head, 0, SPAN_OF("#?RGBE"));
}

/* A line such as "-Y 480 +X 640": the axis that the rows step along comes first. */
static bool read_layout(Job *job, Span line, Page *page)
{
    static const char *const orientations[] = {"-Y+X", "-Y-X", "+Y-X", "+Y+X",
                                               "+X-Y", "-X-Y", "-X+Y", "+X+Y"};
    g_autofree char *text = g_strndup((const char *)line.data, line.size);
    g_auto(GStrv) words = g_strsplit(text, " ", 4);
    if (g_strv_length(words) == 4) {
        g_autofree char *axes = g_strconcat(words[0], words[2], NULL);
        uint64_t height = g_ascii_strtoull(words[1], NULL, 10);
        uint64_t width = g_ascii_strtoull(words[3], NULL, 10);
        for (size_t i = 0; i < G_N_ELEMENTS(orientations); i++) {
            if (g_str_equal(axes, orientations[i])) {
                page->orientation = (uint8_t)(i + 1);
                page->width = (uint32_t)width;
                page->height = (uint32_t)height;
                return job_allow_size(job, width, height);
            }
        }
    }
    return job_refuse(job, CAUSE_DAMAGED, "the line that gives its size is not understood");
}

static bool unpack_channel(Cursor *data, uint8_t *samples, size_t width)
{
    for (size_t x = 0; x < width;) {
        uint8_t code = cursor_u8(data);
        size_t count = code > RUN ? code - RUN : code;
        Span bytes = cursor_take(data, code > RUN ? 1 : count);
        if (bytes.size == 0 || count > width - x) {
            return false;
        }
        for (size_t i = 0; i < count; i++) {
            samples[4 * x++] = bytes.data[code > RUN ? 0 : i];
        }
    }
    return true;
}

/* Whole pixels, where the colour 1,1,1 repeats the one before. */
static bool unpack_old_style(Cursor *data, uint8_t *line, size_t width)
{
    unsigned shift = 0;
    for (size_t x = 0; x < width;) {
        Span pixel = cursor_take(data, 4);
        bool repeats = span_has(pixel, 0, SPAN_OF("\1\1\1")) && x > 0 && shift < 32;
        size_t count = repeats ? (size_t)pixel.data[EXPONENT] << shift : 1;
        if (pixel.size == 0 || count > width - x) {
            return false;
        }
        for (; count > 0; count--, x++) {
            memcpy(line + 4 * x, repeats ? line + 4 * (x - 1) : pixel.data, 4);
        }
        shift = repeats ? shift + 8 : 0;
    }
    return true;
}

static bool take_packing_mark(Cursor *data, size_t width)
{
    return cursor_u16(data) == 0x0202 && cursor_u16(data) == width;
}

static bool unpack_line(Radiance *picture)
{
    size_t width = picture->page.width;
    if (!picture->is_packed) {
        return unpack_old_style(&picture->data, picture->line, width);
    }
    if (!take_packing_mark(&picture->data, width)) {
        return false;
    }
    for (size_t channel = 0; channel < 4; channel++) {
        if (!unpack_channel(&picture->data, picture->line + channel, width)) {
            return false;
        }
    }
    return true;
}

static bool make_row(Job *job, void *state, uint32_t y, uint8_t *row)
{
    Radiance *picture = state;
    if (!unpack_line(picture)) {
        return picture->data.overrun
                   ? job_refuse(job, CAUSE_CUT_SHORT, "the file ends in row %u", y)
                   : ending_refuse_undecodable(job, picture->source, "a run overflows its row");
    }
    uint64_t size = 4ULL * picture->page.width;
    float *light = (float *)row;
    for (const uint8_t *pixel = picture->line; pixel < picture->line + size; pixel += 4) {
        float scale = pixel[EXPONENT] ? ldexpf(1, pixel[EXPONENT] - EXPONENT_BIAS) : 0;
        for (size_t channel = 0; channel < 3; channel++) {
            *light++ = ((float)pixel[channel] + 0.5F) * scale;
        }
    }
    return true;
}

static bool read_radiance(Job *job, Source *source)
{
    Span after_header = text_after(source->head, "\n\n");
    size_t layout_size = span_find(after_header, SPAN_OF("\n"));
    if (layout_size == after_header.size) {
        return job_refuse(job, CAUSE_CUT_SHORT, "the header does not end");
    }
    size_t header_size = source->head.size - after_header.size;
    if (text_contains(span_first(source->head, header_size), "32-bit_rle_xyze")) {
        return job_refuse(job, CAUSE_UNSUPPORTED_FORM, "its colours are XYZ");
    }
    Radiance picture = {
        .source = source,
        .page = {.model = MODEL_RGB, .sample = SAMPLE_F32, .colour.highlights = true}};
    if (!read_layout(job, span_first(after_header, layout_size), &picture.page) ||
        !source_load(job, source) || !job_reserve(job, 4ULL * picture.page.width)) {
        return false;
    }
    picture.data = cursor_big(source->whole);
    cursor_seek(&picture.data, header_size + layout_size + 1);
    Cursor first_line = picture.data;
    picture.is_packed = take_packing_mark(&first_line, picture.page.width);
    size_t line_size = 4UL * picture.page.width;
    if (!picture.is_packed &&
        !ending_check_rows(job, source, picture.data.at, source->size, line_size)) {
        return false;
    }
    g_autofree uint8_t *line = g_malloc(line_size);
    picture.line = line;
    return rows_render(job, picture.page, make_row, &picture);
}

const Reader radiance_reader = {
    .format = "Radiance", .traits = TRAIT_UNPROVEN_END, .sniff = sniff, .read = read_radiance};
