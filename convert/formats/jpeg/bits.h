/* The bits of a JPEG's scan, from one marker to the next, without the zero after each FF. */
#pragma once

#include "convert/cursor.h"

#include <glib.h>

/* Ten blocks, of under four bytes a coefficient. */
enum { MOST_UNIT_BYTES = 10 * 64 * 4, BIT_WINDOW_SIZE = 16384 };

/* Small, so that a loop can hold a copy in registers. */
typedef struct {
    const uint8_t *next;
    uint64_t bits; /* the next is highest */
    uint32_t count;
} Bits;

/* Start from zeros, with `input` set. */
typedef struct {
    Cursor input; /* stops at each marker */
    bool at_marker;
    Bits bits;
    size_t filled;
    uint8_t window[BIT_WINDOW_SIZE + 2 * MOST_UNIT_BYTES];
} BitStream;

/* Makes it safe to read one coded unit, though what is read may prove to lie past the data. */
void stream_prepare(BitStream *stream);

/* Whether the data has been read to its last byte and this marker follows. It is passed. */
bool stream_take_marker(BitStream *stream, uint32_t marker);

/* Negative once it has read past the data. */
static inline int64_t stream_bits_left(const BitStream *stream)
{
    return stream->bits.next == NULL
               ? 0
               : 8 * (stream->window + stream->filled - stream->bits.next) + stream->bits.count;
}

/* Leaves at least 56 bits. */
static inline void bits_refill(Bits *bits)
{
    uint64_t word;
    memcpy(&word, bits->next, sizeof word);
    bits->bits |= GUINT64_FROM_BE(word) >> bits->count;
    bits->next += (63 - bits->count) / 8;
    bits->count |= 56;
}

static inline void bits_drop(Bits *bits, uint32_t count)
{
    bits->bits <<= count;
    bits->count -= count;
}
