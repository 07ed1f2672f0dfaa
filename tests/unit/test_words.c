/* The catalogue is whole, and a reason file has the form that Notepad needs. */
#include "watcher/words/labels.h"

#include <string.h>

static void assert_translated(const char *english, const char *japanese)
{
    g_assert_true(english != NULL && g_str_has_suffix(english, "."));
    g_assert_true(japanese != NULL && g_str_has_suffix(japanese, "。"));
}

static void test_every_cause(void)
{
    for (Cause cause = CAUSE_NONE + 1; cause < CAUSE_COUNT; cause++) {
        g_test_message("cause %d, %s", cause, cause_code(cause));
        assert_translated(words_problem(LANGUAGE_EN, cause), words_problem(LANGUAGE_JA, cause));
        assert_translated(words_advice(LANGUAGE_EN, cause), words_advice(LANGUAGE_JA, cause));
    }
}

static void test_every_note(void)
{
    for (Note note = 0; note < NOTE_COUNT; note++) {
        Notes notes = {.present = 1U << note};
        notes.value[note] = 73;
        g_auto(GStrv) english = words_notes(LANGUAGE_EN, &notes);
        g_auto(GStrv) japanese = words_notes(LANGUAGE_JA, &notes);
        assert_translated(english[0], japanese[0]);
        g_assert_null(english[1]);
        bool has_value = note == NOTE_PRINT_LOW_DPI || note == NOTE_PRINT_CROPPED;
        g_assert_true(!has_value || (strstr(english[0], "73") && strstr(japanese[0], "73")));
    }
}

static void test_reason_file(void)
{
    g_autoptr(Outcome) outcome = outcome_new("/in/a", "a\nCode: forged.jpg");
    outcome->verdict = (Verdict){.cause = CAUSE_VIDEO, .format = "MP4", .detail = "cut \xE3\x81"};
    g_autoptr(GBytes) bytes = reason_file_text(LANGUAGE_EN, outcome);
    g_autofree char *text = g_strndup(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    g_assert_cmpstr(text, ==,
                    "\uFEFFThis file could not be converted.\r\n\r\n"
                    "File: a Code: forged.jpg\r\nWhat it really is: MP4\r\n\r\n"
                    "■ What is wrong\r\nThis is a video, not a picture.\r\n\r\n"
                    "■ What to do\r\nAsk the customer to save the moment that they want as a "
                    "still picture, and send that.\r\n\r\n"
                    "The file has not been changed.\r\n"
                    "To try again, move it back into the inbox.\r\n\r\n"
                    "■ For the administrator\r\nCode: not-an-image\r\n"
                    "Detail: cut \uFFFD\uFFFD\r\n");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/words/causes", test_every_cause);
    g_test_add_func("/words/notes", test_every_note);
    g_test_add_func("/words/reason-file", test_reason_file);
    return g_test_run();
}
