/* `plainjpg convert`: the watcher's queue, workers and publishing, fed by a list. */
#pragma once

#include "watcher/batch/item.h"
#include "watcher/batch/progress.h"
#include "watcher/work/pool.h"

typedef struct {
    Config *config;
    const char *outbox; /* NULL for a job list */
    GQueue items;       /* not yet in the queue */
    Progress progress;
    int bell; /* readable when there is work for batch_turn() */
    Lane *lane;
    GHashTable *tasks; /* those in the queue */
    Mounts *mounts;
    Shelves *shelves;
    Stagings *stagings;
} Batch;

Batch *batch_new(Config *config, const Pool *pool, const char *outbox);

/* Gives up whatever has not ended. */
void batch_free(Batch *batch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Batch, batch_free)

/* Publishes what has been converted, and fills the queue from `items`. */
void batch_turn(Batch *batch);

bool batch_is_done(const Batch *batch);

/* Ends an item that could not be tried. */
void batch_fail(Batch *batch, const Item *item, const char *why);
