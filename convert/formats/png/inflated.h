/*
 * A PNG's picture data for libpng, repacked with no compression. ISA-L inflates it in a third of
 * the time that libpng's zlib would take, and zlib is left only to copy it.
 */
#pragma once

#include "convert/cursor.h"

#include <isa-l/igzip_lib.h>

enum { INFLATED_BLOCK_SIZE = 60000, INFLATED_FRAMING_SIZE = 32 };

typedef struct {
    Span name, data;
    uint32_t crc;
} Chunk;

Chunk chunk_take(Cursor *file);

typedef struct {
    Cursor *file;
    struct inflate_state inflater;
    Cursor chunk; /* the one being handed over */
    uint8_t room[INFLATED_BLOCK_SIZE + INFLATED_FRAMING_SIZE];
} Inflated;

/* `file` stands at the picture's first chunk. For g_free(). */
Inflated *inflated_new(Cursor *file);

/* The next bytes of the new chunks, whose CRCs are blank. NULL on success, else what is wrong. */
const char *inflated_read(Inflated *inflated, uint8_t *into, size_t size);
