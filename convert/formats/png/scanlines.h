/*
 * The rows of a PNG that is not interlaced and whose samples are whole bytes, as photos and
 * screenshots are. With ISA-L's inflate, they take under half of libpng's time.
 */
#pragma once

#include "convert/cursor.h"

#include <isa-l/igzip_lib.h>

typedef struct {
    Span name, data;
    uint32_t crc;
} Chunk;

Chunk chunk_take(Cursor *file);

typedef struct {
    Cursor *file;
    size_t row_size, pixel_size;
    uint8_t *filtered, *above;
    struct inflate_state inflater;
} Scanlines;

/* `file` stands at a chunk no later than the picture's first. For g_free(). */
Scanlines *scanlines_new(Cursor *file, size_t row_size, size_t pixel_size);

/* Writes the next `count` rows. NULL on success, else what is wrong. */
const char *scanlines_read(Scanlines *lines, uint8_t *rows, size_t stride, uint32_t count);
