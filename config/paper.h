/* Print sizes. */
#pragma once

#include "convert/recipe.h"

#include <glib.h>

/* A preset, such as "2L" or "はがき", or a size, such as "89x127mm" or "4x6in". */
bool paper_parse(const char *text, Paper *paper, GError **error);
