/* Writes the log, from any thread. */
#include "watcher/log.h"

#include "watcher/lock.h"

#include <stdbool.h>
#include <stdio.h>
#include <time.h>

#define ERASE_LINE "\r\033[K"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool show_time;
static char *footer;

void log_show_time(void)
{
    show_time = g_getenv("JOURNAL_STREAM") == NULL;
}

static bool is_control(gunichar character)
{
    GUnicodeType type = g_unichar_type(character);
    bool overrides_direction = character >= 0x202A && character <= 0x202E;
    return type == G_UNICODE_CONTROL || type == G_UNICODE_LINE_SEPARATOR ||
           type == G_UNICODE_PARAGRAPH_SEPARATOR || overrides_direction;
}

char *log_format(const char *format, va_list arguments)
{
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *escaped = g_string_new(NULL);
    for (const char *at = valid; *at != '\0'; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (is_control(character)) {
            g_string_append_printf(escaped, "\\u%04x", character);
        } else {
            g_string_append_unichar(escaped, character);
        }
    }
    return g_string_free(escaped, false);
}

void log_line(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *escaped = log_format(format, arguments);
    va_end(arguments);

    HOLD(&lock);
    char when[32] = "";
    if (show_time) {
        time_t now = time(NULL);
        strftime(when, sizeof when, "%F %T ", localtime_r(&now, &(struct tm){0}));
    }
    fprintf(stderr, "%s%s%s\n%s", footer ? ERASE_LINE : "", when, escaped, footer ? footer : "");
}

void log_set_footer(const char *text)
{
    HOLD(&lock);
    if (footer != NULL || text != NULL) {
        fprintf(stderr, ERASE_LINE "%s", text ? text : "");
    }
    g_free(footer);
    footer = g_strdup(text);
}
