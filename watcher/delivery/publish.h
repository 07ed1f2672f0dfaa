/*
 * From staged files to names in the outbox: plan, flush, commit. The steps are apart so that a
 * batch shares its waits for the disk, and so that the watcher can journal between the last two.
 */
#pragma once

#include "watcher/outcome.h"
#include "watcher/work/task.h"

typedef struct {
    Staging *staging; /* NULL until a journalled one has been found again */
    char *staged;     /* its name in there */
    char *target;     /* under the staging folder's root */
    uint32_t width, height;
    bool is_out;
} Placement;

/* An empty array of Placement. */
GArray *placements_new(void);

/* Removes the staged files that are not out yet. */
void placements_discard(GArray *placements);

/*
 * Takes over the task's outputs, and claims free names for them, all with one copy number. `name`
 * is the source's clean path, for the templates; NULL if the outputs' names are paths.
 */
GArray *publish_plan(Shelves *shelves, Task *task, const char *name, Fault *fault);

/* Puts the staged files' content on disk. */
bool publish_flush(const GArray *placements, Fault *fault);

/* Renames them into place. After a fault it may be called again, for the rest. */
bool publish_commit(Shelves *shelves, GArray *placements, Fault *fault);

void publish_list_outputs(const GArray *placements, Outcome *outcome);
