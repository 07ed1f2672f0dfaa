/* Refuses folders that would feed themselves or each other. */
#pragma once

#include "config/config.h"

/* Like realpath(), but the path, or a link's target, need not exist yet. */
char *layout_real_path(const char *path);

/* On failure, `culprits` are the two paths at fault: the very strings that `config` holds. */
bool layout_check(const Config *config, const char *culprits[2], GError **error);
