/* The ICC profiles that do not come from the picture. */
#pragma once

#include "convert/job.h"

#include <glib.h>

/* The small version 2 sRGB profile that every output embeds. */
Span profile_srgb(void);

/* The profile for untagged CMYK: the request's, else a built-in press profile. NULL once the
 * verdict is set. */
GBytes *profile_cmyk(Job *job);
