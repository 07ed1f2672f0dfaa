/* Single values: text in, a checked field out. */
#pragma once

#include "config/keys.h"

/* Relative paths start from `directory`. An error starts with the key's name. */
bool value_set(const Key *key, const Targets *targets, const char *text, const char *directory,
               GError **error);

/* Gives each key of the targets its default, where the table has one. */
void values_set_defaults(const Targets *targets);

/* An absolute path, with "~/" expanded. */
char *value_path(const char *text, const char *directory, GError **error);
