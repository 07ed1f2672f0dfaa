/* Turns globs into regular expressions: fnmatch() reads bytes unless the locale says otherwise. */
#include "config/glob.h"

#include "config/mistake.h"
#include "config/quantity.h"

#include <string.h>

/* Folded piece by piece, so that a full-width ［ or ＊ stays an ordinary character. */
static void append_literal(GString *regex, const char *text, size_t length)
{
    g_autofree char *literal = g_strndup(text, length);
    g_autofree char *folded = text_fold(literal);
    g_autofree char *escaped = g_regex_escape_string(folded, -1);
    g_string_append(regex, escaped);
}

/* Translates the first piece of `glob`, and returns its length. */
static size_t append_piece(GString *regex, const char *glob, int *open_braces)
{
    const char *class_end = *glob == '[' && glob[1] != '\0' ? strchr(glob + 2, ']') : NULL;
    if (class_end != NULL) {
        bool negated = glob[1] == '!' || glob[1] == '^';
        const char *members = glob + (negated ? 2 : 1);
        g_string_append(regex, negated ? "[^" : "[");
        append_literal(regex, members, (size_t)(class_end - members));
        g_string_append_c(regex, ']');
        return (size_t)(class_end - glob) + 1;
    }
    if (g_str_has_prefix(glob, "**/")) {
        g_string_append(regex, "(?:.*/)?");
        return strlen("**/");
    }
    if (*glob == '*') {
        g_string_append(regex, ".*");
        return strspn(glob, "*");
    }
    if (*glob == '?') {
        g_string_append_c(regex, '.');
    } else if (*glob == '{') {
        g_string_append(regex, "(?:");
        ++*open_braces;
    } else if (*glob == ',' && *open_braces > 0) {
        g_string_append_c(regex, '|');
    } else if (*glob == '}' && *open_braces > 0) {
        g_string_append_c(regex, ')');
        --*open_braces;
    } else {
        size_t length = 1 + strcspn(glob + 1, "*?[{,}");
        append_literal(regex, glob, length);
        return length;
    }
    return 1;
}

static bool append_glob(GString *regex, const char *glob, GError **error)
{
    if (*glob == '\0' || *glob == '/' || g_str_has_prefix(glob, "./") ||
        g_str_has_suffix(glob, "/") || strchr(glob, '\\') != NULL) {
        return mistake(
            error, "\"%s\" can match nothing; write a path in the inbox, such as \"2L/*\"", glob);
    }
    int open_braces = 0;
    for (const char *rest = glob; *rest != '\0';) {
        rest += append_piece(regex, rest, &open_braces);
    }
    return open_braces == 0 || mistake(error, "\"%s\" has a { with no }", glob);
}

GRegex *glob_compile(const char *const *globs, GError **error)
{
    g_autoptr(GString) regex = g_string_new("^(?:");
    for (const char *const *glob = globs; *glob != NULL; glob++) {
        g_string_append(regex, glob == globs ? "" : "|");
        if (!append_glob(regex, *glob, error)) {
            return NULL;
        }
    }
    g_string_append(regex, ")\\z");
    GRegex *matcher = g_regex_new(regex->str, G_REGEX_DOTALL, 0, NULL);
    if (matcher == NULL) {
        mistake(error, "a [range] is empty, or runs backwards");
    }
    return matcher;
}

bool glob_matches(const GRegex *matcher, const char *path)
{
    g_autofree char *folded = text_fold(path);
    return g_regex_match(matcher, folded, 0, NULL);
}
