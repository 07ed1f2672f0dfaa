/*
 * Stand-ins for the Japanese fonts that a PostScript file expects its printer to have. Left to
 * itself, Ghostscript would set their text in Courier, a byte at a time.
 */
#include "convert/formats/document/ghostscript.h"
#include "convert/formats/shared/text.h"

/* Such a font is named for its face and its encoding: /ShinGo-Bold-83pv-RKSJ-H. */
#define FONT_NAME                                                                                  \
    "/(\\w[\\w-]{0,63}?)-(((78|83pv|90msp?|90pv|Add|Ext)-)?(RKSJ|EUC)|UniJIS[\\w-]+)-([HV])\\b"
#define GOTHIC_FACE "go(th|pr|std|\\b)|kaku|maru|meiryo|osaka|sans"

enum { MAX_FONTS = 64 };

static bool is_embedded(Span program, const char *face)
{
    g_autofree char *definition = g_strdup_printf("/CIDFontName\\s*/%s\\s", face);
    return text_matches(program, definition);
}

static void add_stand_in(Job *job, Span program, const GMatchInfo *match, GString *prologue)
{
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    const char *name = parts[0];
    const char *face = parts[1];
    if (!is_embedded(program, face)) {
        const char *kind = text_matches(span_of_string(face), GOTHIC_FACE) ? "Gothic" : "Mincho";
        g_string_append_printf(prologue,
                               "mark {%s /%s [/Japanese-%s-Regular /CIDFont findresource] "
                               "composefont} stopped cleartomark ",
                               name, name + strlen("/-") + strlen(face), kind);
        job_note(job, NOTE_FONT_REPLACED, 0);
    }
}

char *postscript_stand_in_fonts(Job *job, Span program)
{
    g_autoptr(GRegex) regex = g_regex_new(FONT_NAME, G_REGEX_RAW, 0, NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    GString *prologue = g_string_new("");
    g_regex_match_full(regex, (const char *)program.data, (gssize)program.size, 0, 0, &match, NULL);
    for (; g_match_info_matches(match) && g_hash_table_size(seen) < MAX_FONTS;
         g_match_info_next(match, NULL)) {
        if (g_hash_table_add(seen, g_match_info_fetch(match, 0))) {
            add_stand_in(job, program, match, prologue);
        }
    }
    return g_string_free(prologue, FALSE);
}
