/* The note beside a refused file. Windows 7's Notepad needs the BOM and the CRLFs. */
#include "watcher/words/labels.h"

#define BOM "\xEF\xBB\xBF"
#define CRLF "\r\n"

static void add_field(GString *text, Language language, Label label, const char *value)
{
    if (*value != '\0') {
        g_autofree char *line = words_printable(value);
        g_string_append_printf(text, "%s: %s" CRLF, words_label(language, label), line);
    }
}

static void add_heading(GString *text, Language language, Label label)
{
    g_string_append_printf(text, CRLF "■ %s" CRLF, words_label(language, label));
}

/* A line for each sentence, since Notepad does not wrap unless asked. */
static void add_sentences(GString *text, const char *sentences)
{
    g_autoptr(GString) lines = g_string_new(sentences);
    g_string_replace(lines, ". ", ".\n", 0);
    g_string_replace(lines, "。", "。\n", 0);
    g_auto(GStrv) split = g_strsplit(g_strchomp(lines->str), "\n", -1);
    for (char **line = split; *line != NULL; line++) {
        g_string_append_printf(text, "%s" CRLF, *line);
    }
}

GBytes *reason_file_text(Language language, const Outcome *outcome)
{
    const Verdict *verdict = &outcome->verdict;
    GString *text = g_string_new(BOM);
    g_string_append_printf(text, "%s" CRLF CRLF, words_label(language, LABEL_NOT_CONVERTED));
    add_field(text, language, LABEL_FILE, outcome->name);
    add_field(text, language, LABEL_REAL_FORMAT, verdict->format);

    add_heading(text, language, LABEL_PROBLEM);
    add_sentences(text, words_problem(language, verdict->cause));
    add_heading(text, language, LABEL_ADVICE);
    add_sentences(text, words_advice(language, verdict->cause));
    g_string_append(text, CRLF);
    add_sentences(text, words_label(language, LABEL_RETRY));

    add_heading(text, language, LABEL_FOR_ADMINISTRATOR);
    add_field(text, language, LABEL_CODE, cause_code(verdict->cause));
    add_field(text, language, LABEL_DETAIL, verdict->detail);
    if (outcome->ended != 0) {
        g_autofree char *time = words_time(language, LABEL_DATE_FORMAT, outcome->ended);
        add_field(text, language, LABEL_TIME, time);
    }
    return g_string_free_to_bytes(text);
}
