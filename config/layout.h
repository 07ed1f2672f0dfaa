/* Refuses folders that would feed themselves or each other. */
#pragma once

#include "config/config.h"

/* On failure, `culprits` are the two paths at fault: the very strings that `config` holds. */
bool layout_check(const Config *config, const char *culprits[2], GError **error);
