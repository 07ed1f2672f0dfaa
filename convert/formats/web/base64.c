/* Finds pictures written as base64 in text, without parsing the HTML or script around them. */
#include "convert/formats/shared/embedded.h"
#include "convert/formats/shared/text.h"
#include "convert/formats/web/web.h"

#include <glib.h>

enum { HEAD_SIZE = 72 /* enough to tell any picture by */, HEAD_DIGITS = HEAD_SIZE / 3 * 4 };

static bool is_digit(uint8_t byte)
{
    return g_ascii_isalnum(byte) || byte == '+' || byte == '/';
}

/* What may stand in the middle of base64, and the digit that it stands for, if any. */
static const struct {
    Span written;
    char digit;
} ESCAPES[] = {
    {SPAN_INIT("\\/"), '/'},     {SPAN_INIT("\\u002F"), '/'}, {SPAN_INIT("\\u002f"), '/'},
    {SPAN_INIT("\\u002B"), '+'}, {SPAN_INIT("\\u002b"), '+'}, {SPAN_INIT("%2F"), '/'},
    {SPAN_INIT("%2f"), '/'},     {SPAN_INIT("%2B"), '+'},     {SPAN_INIT("%2b"), '+'},
    {SPAN_INIT("&#x2F;"), '/'},  {SPAN_INIT("&#47;"), '/'},   {SPAN_INIT("&#x2B;"), '+'},
    {SPAN_INIT("&#43;"), '+'},   {SPAN_INIT("&#10;"), 0},     {SPAN_INIT("&#13;"), 0},
    {SPAN_INIT("%0A"), 0},       {SPAN_INIT("%0D"), 0},       {SPAN_INIT("\\n"), 0},
    {SPAN_INIT("\\r"), 0},       {SPAN_INIT("=\r\n"), 0},     {SPAN_INIT("=\n"), 0},
    {SPAN_INIT("\\\n"), 0},      {SPAN_INIT("\\\r\n"), 0},
};

/* The length of a break where a script adds two strings, as in `"AB" + "CD"`; else 0. */
static size_t joint_size(Span text)
{
    static const char *const steps[] = {"\"'", "+", "\"'"};
    size_t at = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++, at++) {
        while (at < text.size && g_ascii_isspace(text.data[at])) {
            at++;
        }
        if (at == text.size || !text.data[at] || !strchr(steps[i], text.data[at])) {
            return 0;
        }
    }
    return at;
}

/* Takes one digit, escape or line break. Returns its length, or 0 where the base64 ends. */
static size_t take(Span text, GString *digits)
{
    if (is_digit(text.data[0])) {
        g_string_append_c(digits, (char)text.data[0]);
        return 1;
    }
    if (span_has(text, 0, SPAN_OF("\n\n")) || span_has(text, 0, SPAN_OF("\n\r\n"))) {
        return 0;
    }
    if (digits->len > 0 && g_ascii_isspace(text.data[0])) {
        return 1;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(ESCAPES); i++) {
        if (span_has(text, 0, ESCAPES[i].written) && (ESCAPES[i].digit || digits->len > 0)) {
            g_string_append_len(digits, &ESCAPES[i].digit, ESCAPES[i].digit != 0);
            return ESCAPES[i].written.size;
        }
    }
    return digits->len > 0 ? joint_size(text) : 0;
}

/* Decodes up to `most` digits into `bytes`, and returns how much of the text they took. */
static size_t decode(Span text, size_t most, GString *bytes)
{
    g_string_truncate(bytes, 0);
    size_t at = 0;
    for (size_t step = 1; step > 0 && at < text.size && bytes->len < most; at += step) {
        step = take(span_from(text, at), bytes);
    }
    if (bytes->len > 1) {
        g_string_append_len(bytes, "===", (gssize)(-bytes->len % 4));
        gsize size = 0;
        g_base64_decode_inplace(bytes->str, &size);
        g_string_truncate(bytes, size);
    }
    return at;
}

/* A picture begins after "base64,", at the start of a string, or after a part's blank line. */
static bool may_begin(Span text, size_t at)
{
    uint8_t before = text.data[at - 1];
    return before == '"' || before == '\'' || before == '`' ||
           (at >= 7 && span_has(text, at - 7, SPAN_OF("base64,"))) ||
           (at >= 2 && span_has(text, at - 2, SPAN_OF("\n\n"))) ||
           (at >= 3 && span_has(text, at - 3, SPAN_OF("\n\r\n")));
}

void web_search_text(WebSearch *search, Span text)
{
    g_autoptr(GString) bytes = g_string_new(NULL);
    for (size_t at = 1; at < text.size; at++) {
        if (!may_begin(text, at)) {
            continue;
        }
        size_t start = at;
        while (start + 1 < text.size && text.data[at - 1] == ',' &&
               g_ascii_isspace(text.data[start])) {
            start++;
        }
        Span rest = span_from(text, start);
        decode(rest, HEAD_DIGITS, bytes);
        if (bytes->len == HEAD_SIZE &&
            embedded_is_picture(search->job, (Span){(uint8_t *)bytes->str, bytes->len})) {
            at = start + decode(rest, SIZE_MAX, bytes) - 1;
            web_offer(search, (Span){(uint8_t *)bytes->str, bytes->len});
        }
    }
}
