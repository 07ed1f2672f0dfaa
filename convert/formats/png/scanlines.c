/* Inflates a PNG's rows and undoes their filters. */
#include "convert/formats/png/scanlines.h"

#include <glib.h>
#include <isa-l/crc.h>

enum { FILTER_NONE, FILTER_SUB, FILTER_UP, FILTER_AVERAGE, FILTER_PAETH };

Chunk chunk_take(Cursor *file)
{
    uint32_t size = cursor_u32(file);
    Chunk chunk = {.name = cursor_take(file, 4)};
    chunk.data = cursor_take(file, size);
    chunk.crc = cursor_u32(file);
    return chunk;
}

Scanlines *scanlines_new(Cursor *file, size_t row_size, size_t pixel_size)
{
    Scanlines *lines = g_malloc0(sizeof *lines + 2 * row_size + 1);
    lines->file = file;
    lines->row_size = row_size;
    lines->pixel_size = pixel_size;
    lines->above = (uint8_t *)(lines + 1);
    lines->filtered = lines->above + row_size;
    isal_inflate_init(&lines->inflater);
    lines->inflater.crc_flag = ISAL_ZLIB;
    return lines;
}

static const char *feed(Scanlines *lines)
{
    Chunk chunk;
    do {
        chunk = chunk_take(lines->file);
        if (lines->file->overrun) {
            return "the file ends before the picture does";
        }
        if (span_has(chunk.name, 0, SPAN_OF("IEND"))) {
            return "there is too little data for the picture";
        }
    } while (!span_has(chunk.name, 0, SPAN_OF("IDAT")));
    lines->inflater.next_in = (uint8_t *)chunk.data.data;
    lines->inflater.avail_in = (uint32_t)chunk.data.size;
    return crc32_gzip_refl(0, chunk.name.data, chunk.name.size + chunk.data.size) == chunk.crc
               ? NULL
               : "the picture's data fails its checksum";
}

static const char *inflate_row(Scanlines *lines)
{
    struct inflate_state *inflater = &lines->inflater;
    inflater->next_out = lines->filtered;
    inflater->avail_out = (uint32_t)lines->row_size + 1;
    const char *fault = NULL;
    while (fault == NULL && isal_inflate(inflater) == ISAL_DECOMP_OK) {
        if (inflater->avail_out == 0) {
            return NULL;
        }
        fault = feed(lines);
    }
    return fault != NULL ? fault : "the picture's data cannot be decompressed";
}

/* Whichever neighbour is nearest to left + above - corner, put so that it needs no branch. */
static inline int paeth(int left, int above, int corner)
{
    int threshold = 3 * corner - above - left;
    int low = MIN(left, above);
    int high = MAX(left, above);
    int nearest = high <= threshold ? low : corner;
    return threshold <= low ? high : nearest;
}

/* Inlined for each filter and size of pixel, so that the pixel to the left stays in registers. */
static inline __attribute__((always_inline)) void
undo(int filter, size_t pixel_size, const Scanlines *lines, const uint8_t *above, uint8_t *row)
{
    const uint8_t *stored = lines->filtered + 1;
    int left[8] = {0};
    int corner[8] = {0};
    for (size_t x = 0, end = lines->row_size; x < end; x += pixel_size) {
#pragma GCC unroll 8
        for (size_t c = 0; c < pixel_size; c++) {
            int up = above[x + c];
            int guess = filter == FILTER_SUB       ? left[c]
                        : filter == FILTER_UP      ? up
                        : filter == FILTER_AVERAGE ? (left[c] + up) >> 1
                                                   : paeth(left[c], up, corner[c]);
            left[c] = row[x + c] = (uint8_t)(stored[x + c] + guess);
            corner[c] = up;
        }
    }
}

static inline __attribute__((always_inline)) void undo_by_size(int filter, const Scanlines *lines,
                                                               const uint8_t *above, uint8_t *row)
{
    switch (lines->pixel_size) {
    case 3:
        undo(filter, 3, lines, above, row);
        break;
    case 4:
        undo(filter, 4, lines, above, row);
        break;
    default:
        undo(filter, lines->pixel_size, lines, above, row);
    }
}

static const char *undo_filter(const Scanlines *lines, const uint8_t *above, uint8_t *row)
{
    switch (lines->filtered[0]) {
    case FILTER_NONE:
        memcpy(row, lines->filtered + 1, lines->row_size);
        return NULL;
    case FILTER_SUB:
        undo_by_size(FILTER_SUB, lines, above, row);
        return NULL;
    case FILTER_UP:
        undo_by_size(FILTER_UP, lines, above, row);
        return NULL;
    case FILTER_AVERAGE:
        undo_by_size(FILTER_AVERAGE, lines, above, row);
        return NULL;
    case FILTER_PAETH:
        undo_by_size(FILTER_PAETH, lines, above, row);
        return NULL;
    default:
        return "a row has an unknown filter";
    }
}

const char *scanlines_read(Scanlines *lines, uint8_t *rows, size_t stride, uint32_t count)
{
    const uint8_t *above = lines->above;
    for (uint8_t *row = rows; row < rows + count * stride; above = row, row += stride) {
        const char *fault = inflate_row(lines);
        if (fault != NULL || (fault = undo_filter(lines, above, row)) != NULL) {
            return fault;
        }
    }
    memcpy(lines->above, above, lines->row_size);
    return NULL;
}
