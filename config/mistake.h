/* Errors in what the user wrote. Both functions return false, so a check ends in one line. */
#pragma once

#include <glib.h>
#include <stdbool.h>

__attribute__((format(printf, 2, 3))) bool mistake(GError **error, const char *format, ...);

/* Puts "FILE:LINE: " before an error that is already set. */
bool mistake_locate(GError **error, const char *file, size_t line);
