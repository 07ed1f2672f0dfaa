/*
 * A shelf is an open folder that files are put in. Shelves stay open for one batch of work, so
 * that each is synced once and an idle watcher keeps no share busy. For one thread's use.
 */
#pragma once

#include "watcher/delivery/name_index.h"
#include "watcher/fault.h"
#include "watcher/files/mounts.h"

typedef struct {
    int fd;
    char *path;      /* under its root, as it is spelled on disk */
    char *full_path; /* with its root */
    NameIndex *index;
    bool index_is_fresh;
    int claims; /* names promised and not yet used */
    bool needs_sync;
} Shelf;

typedef struct Shelves Shelves;

Shelves *shelves_new(Mounts *mounts);
void shelves_free(Shelves *shelves);

/*
 * Opens a folder under `root`, making what is missing. A folder of the same name in another case
 * serves; where a file or symlink has the name, the folder is "NAME (2)".
 */
Shelf *shelves_open(Shelves *shelves, const char *root, const char *path, Fault *fault);

/* The same, but makes nothing: NULL if it is not there. */
Shelf *shelves_find(Shelves *shelves, const char *root, const char *path);

/* Puts the batch's new names on disk. */
bool shelves_sync(Shelves *shelves, Fault *fault);

/* Ends the batch. */
void shelves_close(Shelves *shelves);

bool shelf_is_writable(const Shelf *shelf, Fault *fault);

/* Without regard to case. */
bool shelf_is_taken(Shelf *shelf, const char *name);

/* Keeps a name from the rest of the batch. Call shelf_filled() once a file has it. */
void shelf_claim(Shelf *shelf, const char *name);
void shelf_filled(Shelf *shelf, const char *name);
