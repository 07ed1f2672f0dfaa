/* The log on stderr. One call is one line, whatever a file's name holds. */
#pragma once

#include <glib.h>

/* Starts each line with the time, unless systemd's journal adds its own. */
void log_show_time(void);

G_GNUC_PRINTF(1, 2) void log_line(const char *format, ...);

/* Keeps this text under the log's last line, on a terminal; NULL takes it away. */
void log_set_footer(const char *text);

/* Valid UTF-8 with control characters spelled out, so that it cannot drive a terminal. */
G_GNUC_PRINTF(1, 0) char *log_format(const char *format, va_list arguments);
