/* Searching bytes that are mostly ASCII text. */
#include "convert/formats/shared/text.h"

#include <glib.h>

enum { ESCAPE = 0x1B, DOS_END_OF_FILE = 0x1A };

bool text_contains(Span text, const char *wanted)
{
    return span_find(text, span_of_string(wanted)) < text.size;
}

Span text_after(Span text, const char *wanted)
{
    return span_from(text, span_find(text, span_of_string(wanted)) + strlen(wanted));
}

Span text_after_last(Span text, const char *wanted)
{
    Span rest = text_after(text, wanted);
    while (text_contains(rest, wanted)) {
        rest = text_after(rest, wanted);
    }
    return rest;
}

size_t text_match_end(Span text, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int end = 0;
    if (text.size > 0 &&
        g_regex_match_full(regex, (const char *)text.data, (gssize)text.size, 0, 0, &match, NULL)) {
        g_match_info_fetch_pos(match, 0, NULL, &end);
    }
    return (size_t)end;
}

bool text_is_plain(Span bytes)
{
    for (size_t i = 0; i < bytes.size; i++) {
        uint8_t byte = bytes.data[i];
        if (byte < ' ' && !g_ascii_isspace(byte) && byte != ESCAPE && byte != DOS_END_OF_FILE) {
            return false;
        }
    }
    return true;
}
