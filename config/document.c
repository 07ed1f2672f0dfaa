/*
 * Runs libyaml, which reads UTF-8 and UTF-16 itself. Its errors speak of tokens, and often of a
 * later line than the slip, so the usual slips are looked for and named in plain words.
 */
#include "config/document.h"

#include "config/mistake.h"

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(yaml_parser_t, yaml_parser_delete)

#define WIDE_SPACE "[\\x{3000}\\x{A0}]"
#define OUTSIDE_QUOTES "^(?:[^#\"'\\n]|\"[^\"\\n]*\"|'[^'\\n]*')*?"

static const struct {
    const char *pattern;
    const char *advice;
    bool passes_as_yaml; /* and would then mean something else */
} SLIPS[] = {
    {"^[ -]*" WIDE_SPACE "|" OUTSIDE_QUOTES "(?:[:,{[] *" WIDE_SPACE "|" WIDE_SPACE
     " *(?:[#:,}\\]]|$))",
     "there is a full-width or no-break space; use ordinary spaces", true},
    {"^[ -]*[a-z_]+：", "there is a full-width colon; use \": \"", true},
    {OUTSIDE_QUOTES "[:,[] *[“”‘’]", "there are curly quotes; use straight ones (\")", true},
    {"^```", "remove this ``` line, which came with pasted text", false},
    {"^[ -]*\\t", "a tab indents this line; use spaces", false},
    {OUTSIDE_QUOTES "name: +[^\"'\\s]*\\{[a-z]+\\}", "put a name that has {fields} in quotes",
     false},
    {OUTSIDE_QUOTES "[-:,[] *\\*[.*/]", "put a glob that starts with * in quotes", false},
    {"^[ -]*[a-z_]+:[^\\s]", "put a space after the colon", false},
};

static size_t line_at(const char *text, size_t offset)
{
    size_t line = 1;
    for (size_t i = 0; i < offset; i++) {
        line += text[i] == '\n';
    }
    return line;
}

/* As much of the file as libyaml could read, in UTF-8. */
static char *readable_text(const yaml_parser_t *parser, const char *bytes, size_t size)
{
    size_t good = parser->error == YAML_READER_ERROR ? MIN(parser->problem_offset, size) : size;
    bool utf16 =
        parser->encoding == YAML_UTF16LE_ENCODING || parser->encoding == YAML_UTF16BE_ENCODING;
    gsize read = 0;
    char *text = utf16 ? g_convert(bytes, (gssize)good, "UTF-8", "UTF-16", &read, NULL, NULL)
                       : g_utf8_make_valid(bytes, (gssize)good);
    return text != NULL ? text : g_strdup("");
}

static bool check_slips(const char *file, const char *text, bool parsed, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(SLIPS); i++) {
        g_autoptr(GRegex) regex = g_regex_new(SLIPS[i].pattern, G_REGEX_MULTILINE, 0, NULL);
        g_autoptr(GMatchInfo) match = NULL;
        int start = 0;
        if ((SLIPS[i].passes_as_yaml || !parsed) && g_regex_match(regex, text, 0, &match) &&
            g_match_info_fetch_pos(match, 0, &start, NULL)) {
            mistake(error, "%s", SLIPS[i].advice);
            return mistake_locate(error, file, line_at(text, (size_t)start));
        }
    }
    return true;
}

static bool explain(const char *file, const yaml_parser_t *parser, const char *text, GError **error)
{
    if (parser->error == YAML_READER_ERROR) {
        mistake(error, "%s; save the file as UTF-8", parser->problem);
        return mistake_locate(error, file, line_at(text, strlen(text)));
    }
    if (parser->context != NULL) {
        mistake(error, "not valid YAML: %s, %s that starts on line %zu", parser->problem,
                parser->context, parser->context_mark.line + 1);
    } else {
        mistake(error, "not valid YAML: %s; check the indentation", parser->problem);
    }
    return mistake_locate(error, file, parser->problem_mark.line + 1);
}

bool document_parse(const char *file, const char *bytes, size_t size, yaml_document_t *document,
                    GError **error)
{
    g_auto(yaml_parser_t) parser;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const unsigned char *)bytes, size);
    g_auto(yaml_document_t) second = {0};
    bool parsed = yaml_parser_load(&parser, document) && yaml_parser_load(&parser, &second);

    g_autofree char *text = readable_text(&parser, bytes, size);
    if (!check_slips(file, text, parsed, error)) {
        return false;
    }
    if (!parsed) {
        return explain(file, &parser, text, error);
    }
    const yaml_node_t *extra = yaml_document_get_root_node(&second);
    if (extra != NULL && (extra->type != YAML_SCALAR_NODE || extra->data.scalar.length > 0)) {
        mistake(error, "a second document starts here; remove the \"---\"");
        return mistake_locate(error, file, second.start_mark.line + 1);
    }
    return true;
}
