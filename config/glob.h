/*
 * Globs, matched without regard to case, width or Unicode form. They know `?`, `[a-c]`, `[!a-c]`,
 * `{a,b}`, and `*`, which crosses folders. A whole part of two stars is any folders, or none.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* One matcher for any of the globs. */
GRegex *glob_compile(const char *const *globs, GError **error);

bool glob_matches(const GRegex *matcher, const char *path);
