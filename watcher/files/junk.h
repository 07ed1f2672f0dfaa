/* Names that are not a customer's picture: litter, unfinished transfers and sidecars. */
#pragma once

#include "config/config.h"

#include <stdbool.h>
#include <stdint.h>

#define REASON_SUFFIX ".reason.txt"

/* How each of our own hidden names starts. */
#define OWN_PREFIX ".plainjpg-"

/* What Explorer, Finder or a NAS leaves behind. It may be deleted with its emptied folder. */
bool junk_is_litter(const char *name);

/*
 * Whether any part of a path is litter, hidden or a temporary name, or the folder's `ignore`
 * matches it. These are left alone.
 */
bool junk_is_ignored(const FolderConfig *folder, const char *path);

/* Whether it is named like a file that only accompanies a picture. */
bool sidecar_named(const char *path);

/* Equal for a picture and its sidecars. */
uint64_t sidecar_key(const char *path);

/* For a list that is known whole: note every path in a set, then ask which are its sidecars. */
void sidecars_note(GHashTable *pictures, const char *path);
bool sidecar_of_any(GHashTable *pictures, const char *path);
