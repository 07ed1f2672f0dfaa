/* Names that are not a customer's picture: litter, unfinished transfers and sidecars. */
#pragma once

#include "config/config.h"

#include <dirent.h>
#include <stdbool.h>
#include <stdint.h>

#define REASON_SUFFIX ".reason.txt"

/* How each of our own hidden names starts. */
#define OWN_PREFIX ".plainjpg-"

/* What Explorer, Finder, a phone or a NAS leaves behind. */
bool junk_is_litter(const char *name);

/* Deletes it if it is litter, but nothing in it that may be a customer's own. */
void junk_remove_litter(int directory, const struct dirent *entry);

/*
 * Whether any part of a path is litter, hidden or a temporary name, or the folder's `ignore`
 * matches it. These are left alone.
 */
bool junk_is_ignored(const FolderConfig *folder, const char *path, bool is_directory);

/* Whether it is named like a file that only accompanies a picture. */
bool sidecar_named(const char *path);

/* What a picture's sidecars know it by. */
uint64_t sidecar_key(const char *picture);

/* The keys that a sidecar's picture may have: there is both A.XMP and A.CR2.XMP. */
typedef struct {
    uint64_t near, far;
} SidecarKeys;

SidecarKeys sidecar_keys(const char *sidecar);

/* For a set of pictures' keys. */
void sidecars_note(GHashTable *pictures, const char *path);
bool sidecar_of_any(GHashTable *pictures, const char *path);
