/* Windows and OS/2 bitmaps, read a row at a time. */
#include "convert/formats/bmp/bmp.h"
#include "convert/formats/reader.h"
#include "convert/formats/shared/embedded.h"
#include "convert/formats/shared/ending.h"
#include "convert/formats/shared/rows.h"
#include "convert/formats/shared/text.h"
#include "convert/formats/shared/window.h"

#include <glib.h>

enum { HEADER_SIZE_AT = 14, ALPHA = 3 };

typedef struct {
    BmpHeader header;
    Window window;
    size_t stride;
} Bmp;

static bool sniff(Job *job, Source *source)
{
    (void)job;
    Cursor head = cursor_little(source->head);
    cursor_seek(&head, HEADER_SIZE_AT);
    return span_has(source->head, 0, SPAN_OF("BM")) && bmp_is_header_size(cursor_u32(&head));
}

static void unpack_indices(const BmpHeader *header, const uint8_t *stored, uint8_t *row)
{
    uint32_t bits = header->bits;
    for (size_t x = 0; x < header->page.width; x++) {
        size_t bit = x * bits;
        unsigned index = stored[bit / 8] >> (8 - bits - bit % 8) & ((1U << bits) - 1);
        memcpy(row + x * 3, header->palette[index], 3);
    }
}

/* The common case, kept apart for speed: blue, green and red a byte each. */
static void unpack_bytes(const uint8_t *restrict stored, size_t step, uint8_t *restrict row,
                         size_t channels, size_t width)
{
    for (size_t x = 0; x < width; x++, stored += step, row += channels) {
        uint8_t blue = stored[0];
        uint8_t green = stored[1];
        row[0] = stored[2];
        row[1] = green;
        row[2] = blue;
        if (channels > ALPHA) {
            row[ALPHA] = stored[ALPHA];
        }
    }
}

static void unpack_fields(const BmpHeader *header, const uint8_t *stored, uint8_t *row)
{
    size_t step = header->bits / 8;
    size_t channels = page_channels(&header->page);
    for (size_t channel = 0; channel < channels; channel++) {
        uint32_t mask = header->masks[channel];
        float scale = mask ? 255.0F / (float)mask : 0;
        Cursor pixels = cursor_little((Span){stored, step * header->page.width});
        for (size_t x = 0; x < header->page.width; x++) {
            uint32_t field = (uint32_t)cursor_number(&pixels, step) & mask;
            row[x * channels + channel] = (uint8_t)((float)field * scale + 0.499F);
        }
    }
}

static bool has_byte_fields(const BmpHeader *header)
{
    const uint32_t *masks = header->masks;
    return header->bits >= 24 && masks[0] == 0xFF0000 && masks[1] == 0xFF00 && masks[2] == 0xFF &&
           (header->page.alpha == ALPHA_NONE || masks[ALPHA] == 0xFF000000);
}

static const uint8_t *stored_row(Job *job, Bmp *bmp, uint32_t y)
{
    const BmpHeader *header = &bmp->header;
    uint64_t position = header->top_down ? y : header->page.height - 1 - y;
    return window_at(job, &bmp->window, header->pixels_offset + position * bmp->stride,
                     ((uint64_t)header->page.width * header->bits + 7) / 8);
}

static bool make_row(Job *job, void *state, uint32_t y, uint8_t *row)
{
    Bmp *bmp = state;
    const BmpHeader *header = &bmp->header;
    const uint8_t *stored = stored_row(job, bmp, y);
    if (!stored) {
        return false;
    }
    if (header->bits <= 8) {
        unpack_indices(header, stored, row);
    } else if (!has_byte_fields(header)) {
        unpack_fields(header, stored, row);
    } else if (header->page.alpha == ALPHA_NONE) {
        unpack_bytes(stored, header->bits / 8, row, 3, header->page.width);
    } else {
        unpack_bytes(stored, 4, row, 4, header->page.width);
    }
    return true;
}

/* Many programs declare an alpha field and leave it zero, meaning nothing by it. */
static bool uses_alpha(Job *job, Bmp *bmp)
{
    const BmpHeader *header = &bmp->header;
    size_t step = header->bits / 8;
    for (uint32_t y = 0; header->masks[ALPHA] && y < header->page.height; y++) {
        const uint8_t *stored = stored_row(job, bmp, y);
        Cursor pixels = cursor_little((Span){stored, stored ? step * header->page.width : 0});
        while (cursor_left(&pixels) > 0) {
            if (cursor_number(&pixels, step) & header->masks[ALPHA]) {
                return true;
            }
        }
    }
    return false;
}

static bool render(Job *job, Bmp *bmp, const Source *pixels)
{
    bmp->window.source = pixels;
    bmp->header.page.alpha = uses_alpha(job, bmp) ? ALPHA_STRAIGHT : ALPHA_NONE;
    bool rendered = rows_render(job, bmp->header.page, make_row, bmp);
    window_clear(&bmp->window);
    return rendered;
}

static bool read_plain(Job *job, Source *source, Bmp *bmp)
{
    const BmpHeader *header = &bmp->header;
    uint64_t row_bits = (uint64_t)header->page.width * header->bits;
    bmp->stride = (row_bits + 31) / 32 * 4;
    uint64_t end = header->pixels_offset + (header->page.height - 1ULL) * bmp->stride +
                   (row_bits + 7) / 8; /* some writers do not pad the last row */
    return ending_check_rows(job, source, header->pixels_offset, end, bmp->stride) &&
           job_reserve(job, bmp->stride) && render(job, bmp, source);
}

static bool read_runs(Job *job, Source *source, Bmp *bmp)
{
    BmpHeader *header = &bmp->header;
    size_t size = (size_t)header->page.width * header->page.height;
    if (!source_load(job, source) || !job_reserve(job, size)) {
        return false;
    }
    g_autofree uint8_t *indices = g_malloc0(size);
    if (!bmp_expand_runs(job, source, header, indices)) {
        return false;
    }
    Source expanded = source_of_memory((Span){indices, size});
    header->bits = 8;
    header->pixels_offset = 0;
    bmp->stride = header->page.width;
    return render(job, bmp, &expanded);
}

static bool read_wrapped(Job *job, Source *source, const BmpHeader *header)
{
    return source_load(job, source) &&
           embedded_render(job, span_from(source->whole, (size_t)header->pixels_offset), NULL);
}

static bool read_profile(Job *job, Window *window, BmpHeader *header)
{
    const uint8_t *icc = window_at(job, window, header->profile_offset, header->profile_size);
    header->page.colour.icc = (Span){icc, header->profile_size};
    /* It follows the pixels, so if it is blank they may be too. */
    return icc && (header->profile_offset < ending_of_content(job, window->source) ||
                   ending_refuse_zeros(job));
}

static bool read_bmp(Job *job, Source *source)
{
    Bmp bmp = {0};
    BmpHeader *header = &bmp.header;
    g_auto(Window) profile = {.source = source};
    if (!bmp_read_header(job, source, header) ||
        (header->profile_size > 0 && !read_profile(job, &profile, header))) {
        return false;
    }
    switch (header->compression) {
    case BMP_JPEG:
    case BMP_PNG:
        return read_wrapped(job, source, header);
    case BMP_RLE8:
    case BMP_RLE4:
        return read_runs(job, source, &bmp);
    default:
        return read_plain(job, source, &bmp);
    }
}

const Reader bmp_reader = {
    .format = "BMP", .traits = TRAIT_UNPROVEN_END, .sniff = sniff, .read = read_bmp};
