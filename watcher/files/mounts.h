/*
 * Opens the configured folders, and remembers the mount that each was last seen on. When a share
 * goes, its bare mount point looks like any empty folder, and what is put there is hidden as soon
 * as the share is back. So such a folder is not made or used: that fails with ENODEV.
 */
#pragma once

#include "watcher/files/stamp.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct Mounts Mounts;

typedef struct {
    char *mount_point;
    uint64_t device, inode; /* of the folder itself */
} Sighting;

/* `remember` may be NULL. It is told of each change, to keep it for the next run. */
Mounts *mounts_new(void (*remember)(const char *path, const Sighting *, void *), void *context);
void mounts_free(Mounts *mounts);

/* Takes in what an earlier run remembered. */
void mounts_recall(Mounts *mounts, const char *path, const Sighting *sighting);

/* A descriptor, or -1 with errno: EREMCHG if a link now leads elsewhere than it first did. */
int mounts_open(Mounts *mounts, const char *path, bool make);

/* Takes the links as they are now. */
void mounts_accept_links(Mounts *mounts);

typedef enum {
    FILESYSTEM_LOCAL,
    FILESYSTEM_LAYERED, /* inotify sees most changes, but not those made underneath */
    FILESYSTEM_REMOTE,  /* neither inotify nor leases see other machines' writers */
} Filesystem;

Filesystem filesystem_of(int fd);

/* Only a local one's inode numbers last; on any other, the time of birth alone must tell. */
bool filesystem_same_file(Filesystem filesystem, const Stamp *a, const Stamp *b);
