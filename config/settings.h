/* New settings that hold their defaults, for the loader to fill in. */
#pragma once

#include "config/config.h"
#include "config/keys.h"

/* With no folders yet. */
Config *config_new(void);

/* Each belongs to its parent. A rule starts as a copy of its folder's own treatment. */
FolderConfig *config_add_folder(Config *config);
Treatment *config_add_rule(FolderConfig *folder);

Output *outputs_add_default(GArray *outputs);

/* Whether the last output's keys fit together. `given` tells, by row of KEYS, which were written.
 */
bool outputs_check_last(const GArray *outputs, const bool given[KEY_COUNT], GError **error);
