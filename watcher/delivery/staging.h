/*
 * A hidden folder in the outbox where outputs are written, one rename away from their names. It
 * lasts while any job uses it. A marker file in it shows that nobody has cleared it out: only
 * then does a staged file's absence prove that it was published. For one thread's use.
 */
#pragma once

#include "watcher/delivery/shelf.h"

typedef struct Stagings Stagings;

typedef struct {
    int fd;
    char *root; /* the outbox */
    char *name;
    unsigned users;
    bool needs_sync;
    bool must_stay; /* for the next run to read */
    Stagings *all;
} Staging;

/* `owner` goes into the names, since several inboxes may share an outbox. */
Stagings *stagings_new(Shelves *shelves, const char *owner);
void stagings_free(Stagings *stagings);

/* The one in use under `root`, or a new one. */
Staging *stagings_acquire(Stagings *stagings, const char *root, Fault *fault);

/* One that the journal names. NULL with no fault if it is gone, or has been cleared out. */
Staging *stagings_reopen(Stagings *stagings, const char *root, const char *name, Fault *fault);

/* Puts the names of the files staged so far on disk. */
bool stagings_sync(Stagings *stagings, Fault *fault);

/* Removes what this owner's earlier runs left. False if `root` cannot be read now. */
bool stagings_sweep(Stagings *stagings, const char *root);

Staging *staging_ref(Staging *staging);

/* The last user removes the folder, with whatever an earlier run left in it. */
void staging_unref(Staging *staging);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Staging, staging_unref)
