/* The parts of a page that a browser saved as one file. */
#include "convert/formats/shared/embedded.h"
#include "convert/formats/shared/text.h"
#include "convert/formats/web/web.h"

#include <glib.h>

enum { TRAILER_SIZE = 32, DATA_OBJECT = 0x4, LONG_LENGTH = 0xF, MAX_BOUNDARY = 70 };

static void search_part(WebSearch *search, Span part)
{
    if (embedded_is_picture(search->job, part)) {
        web_offer(search, part);
    } else {
        web_search_text(search, part);
    }
}

static char *find_boundary(Span file)
{
    Span value = span_first(text_after(file, "boundary="), MAX_BOUNDARY + 2);
    g_autofree char *text = g_strndup(value.size ? (const char *)value.data : "", value.size);
    bool is_quoted = text[0] == '"';
    char *name = text + is_quoted;
    name[strcspn(name, is_quoted ? "\"" : "; \r\n")] = '\0';
    return g_strconcat("\n--", name, NULL);
}

bool web_search_mime(WebSearch *search, Span file)
{
    g_autofree char *boundary = find_boundary(file);
    for (Span rest = text_after(file, boundary); rest.size > 0; rest = text_after(rest, boundary)) {
        if (span_has(rest, 0, SPAN_OF("--"))) {
            return true;
        }
        Span part = span_first(rest, span_find(rest, span_of_string(boundary)));
        Span body = text_after(part, "\r\n\r\n");
        search_part(search, embedded_is_picture(search->job, body) ? body : part);
    }
    return false;
}

bool web_search_property_list(WebSearch *search, Span file)
{
    Cursor trailer = cursor_big(span_last(file, TRAILER_SIZE));
    cursor_take(&trailer, 6);
    size_t offset_size = cursor_u8(&trailer);
    cursor_take(&trailer, 1);
    uint64_t count = cursor_number(&trailer, 8);
    cursor_take(&trailer, 8);
    Cursor offsets = cursor_big(file);
    cursor_seek(&offsets, cursor_number(&trailer, 8));
    if (offset_size == 0 || offset_size > 8 || count > file.size ||
        cursor_left(&offsets) != count * offset_size + TRAILER_SIZE) {
        return false;
    }
    for (uint64_t i = 0; i < count; i++) {
        Cursor object = cursor_big(file);
        cursor_seek(&object, cursor_number(&offsets, offset_size));
        uint8_t marker = cursor_u8(&object);
        if (marker == (DATA_OBJECT << 4 | LONG_LENGTH)) {
            size_t length_size = 1U << (cursor_u8(&object) & 3);
            search_part(search, cursor_take(&object, cursor_number(&object, length_size)));
        }
    }
    return true;
}
