/*
 * The bounds-checked byte cursor that all of our own parsers share. A read past the end gives
 * zeros and sets `overrun`, which stays set, so a parser checks once after a run of reads.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    const uint8_t *data;
    size_t size;
} Span;

typedef struct {
    Span bytes;
    size_t at;
    bool little_endian;
    bool overrun;
} Cursor;

/* A string literal without its terminator: as an initialiser in a table, and as a value. */
// clang-format off
#define SPAN_INIT(literal) {(const uint8_t *)(literal), sizeof(literal) - 1}
// clang-format on
#define SPAN_OF(literal) ((Span)SPAN_INIT(literal))

static inline bool span_has(Span span, size_t offset, Span wanted)
{
    return offset < span.size && wanted.size <= span.size - offset &&
           memcmp(span.data + offset, wanted.data, wanted.size) == 0;
}

/* The offset of the first `wanted`; the span's size if there is none. */
static inline size_t span_find(Span span, Span wanted)
{
    const uint8_t *found =
        span.size > 0 ? memmem(span.data, span.size, wanted.data, wanted.size) : NULL;
    return found != NULL ? (size_t)(found - span.data) : span.size;
}

/* Whether `count` zeros, at most 4096, follow each other anywhere in it. */
static inline bool span_has_zeros(Span span, size_t count)
{
    static const uint8_t zeros[4096];
    return span_find(span, (Span){zeros, count}) < span.size;
}

static inline Cursor cursor_big(Span bytes)
{
    return (Cursor){.bytes = bytes};
}

static inline Cursor cursor_little(Span bytes)
{
    return (Cursor){.bytes = bytes, .little_endian = true};
}

static inline size_t cursor_left(const Cursor *cursor)
{
    return cursor->bytes.size - cursor->at;
}

/* The next `size` bytes; empty if there are not so many. */
static inline Span cursor_take(Cursor *cursor, uint64_t size)
{
    if (size > cursor_left(cursor)) {
        cursor->at = cursor->bytes.size;
        cursor->overrun = true;
        return (Span){0};
    }
    if (size == 0) {
        return (Span){0};
    }
    Span taken = {cursor->bytes.data + cursor->at, (size_t)size};
    cursor->at += (size_t)size;
    return taken;
}

static inline void cursor_seek(Cursor *cursor, uint64_t offset)
{
    cursor->at = 0;
    cursor_take(cursor, offset);
}

/* An unsigned number of 0 to 8 bytes. */
static inline uint64_t cursor_number(Cursor *cursor, size_t width)
{
    Span bytes = cursor_take(cursor, width);
    uint64_t value = 0;
    for (size_t i = 0; i < bytes.size; i++) {
        value = value << 8 | bytes.data[cursor->little_endian ? bytes.size - 1 - i : i];
    }
    return value;
}

static inline uint8_t cursor_u8(Cursor *cursor)
{
    return (uint8_t)cursor_number(cursor, 1);
}

static inline uint16_t cursor_u16(Cursor *cursor)
{
    return (uint16_t)cursor_number(cursor, 2);
}

static inline uint32_t cursor_u32(Cursor *cursor)
{
    return (uint32_t)cursor_number(cursor, 4);
}
