/* The worker threads, each with its warm converter, and the queue of Tasks that they serve. */
#pragma once

#include "watcher/files/workspace.h"
#include "watcher/work/queue.h"

typedef struct Pool Pool;

/* Call before any other thread starts. `workers` is 0 for as many as there are CPUs. */
Pool *pool_new(const Workspace *workspace, uint32_t workers, uint32_t capacity);

/* Only once its lanes are gone. */
void pool_free(Pool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pool, pool_free)

void pool_resize(Pool *pool, uint32_t workers, uint32_t capacity);

Queue *pool_queue(const Pool *pool);
uint32_t pool_workers(const Pool *pool);
