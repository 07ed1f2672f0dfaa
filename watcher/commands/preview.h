/* For `check`: what files are, and what they would get. */
#pragma once

#include "config/config.h"

/* False if any would be refused, or cannot be read. */
bool preview(Config *config, GStrv paths);
