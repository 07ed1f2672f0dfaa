/* Looks up labels, and spells the times and names that stand among them. */
#include "watcher/words/labels.h"

#include <errno.h>

const char *words_label(Language language, Label label)
{
#define AS_PHRASE(name, english, japanese) {english, japanese},
    static const Phrase phrases[LABEL_COUNT] = {LABELS(AS_PHRASE)};
    return phrases[label][language];
}

const char *words_waiting(Language language, WaitReason why)
{
    static const Label labels[] = {
        [WAIT_WRITER] = LABEL_WAIT_WRITER,         [WAIT_QUIET] = LABEL_WAIT_QUIET,
        [WAIT_INCOMPLETE] = LABEL_WAIT_INCOMPLETE, [WAIT_TURN] = LABEL_WAIT_TURN,
        [WAIT_FAULT] = LABEL_WAIT_FAULT,           [WAIT_LINGER] = LABEL_WAIT_LINGER,
    };
    G_STATIC_ASSERT(G_N_ELEMENTS(labels) == WAIT_COUNT);
    return words_label(language, labels[why]);
}

const char *words_fault(Language language, int error)
{
    switch (error) {
    case ENOSPC:
    case EDQUOT:
        return words_label(language, LABEL_FAULT_FULL);
    case EACCES:
    case EPERM:
    case EROFS:
        return words_label(language, LABEL_FAULT_DENIED);
    case ENODEV:
    case ESTALE:
    case ENOTCONN:
    case EHOSTDOWN:
    case ETIMEDOUT:
        return words_label(language, LABEL_FAULT_GONE);
    default:
        return words_label(language, LABEL_FAULT_OTHER);
    }
}

char *words_time(Language language, Label format, int64_t time)
{
    g_autoptr(GDateTime) local = g_date_time_new_from_unix_local(time / G_USEC_PER_SEC);
    return local != NULL ? g_date_time_format(local, words_label(language, format)) : g_strdup("");
}

static bool is_printable(gunichar letter)
{
    bool breaks_or_reorders =
        (letter >= 0x2028 && letter <= 0x202E) || (letter >= 0x2066 && letter <= 0x2069);
    return !g_unichar_iscntrl(letter) && !breaks_or_reorders;
}

char *words_printable(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *line = g_string_new(NULL);
    for (const char *at = valid; *at != '\0'; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        g_string_append_unichar(line, is_printable(letter) ? letter : ' ');
    }
    return g_string_free(line, false);
}
