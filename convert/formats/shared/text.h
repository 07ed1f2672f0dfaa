/* Searching bytes that are mostly ASCII text. */
#pragma once

#include "convert/cursor.h"

#include <glib.h>

static inline Span span_from(Span span, size_t offset)
{
    return offset < span.size ? (Span){span.data + offset, span.size - offset} : (Span){0};
}

static inline Span span_first(Span span, size_t size)
{
    return (Span){span.data, size < span.size ? size : span.size};
}

static inline Span span_last(Span span, size_t size)
{
    return span_from(span, size < span.size ? span.size - size : 0);
}

static inline Span span_of_string(const char *string)
{
    return (Span){(const uint8_t *)string, strlen(string)};
}

static inline Span span_of_bytes(GBytes *bytes)
{
    return (Span){g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)};
}

bool text_contains(Span text, const char *wanted);

/* What follows the first, or the last, `wanted`; `data` is NULL if nothing does. */
Span text_after(Span text, const char *wanted);
Span text_after_last(Span text, const char *wanted);

/* Where a regular expression's first match ends, without regard to case; 0 if there is none. */
size_t text_match_end(Span text, const char *pattern);

static inline bool text_matches(Span text, const char *pattern)
{
    return text_match_end(text, pattern) > 0;
}

/* True unless there are control characters that no text holds, in any 8-bit encoding. */
bool text_is_plain(Span bytes);
