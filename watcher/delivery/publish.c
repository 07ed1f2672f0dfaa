/* Names a job's outputs and moves them into place, never over another file. */
#include "watcher/delivery/publish.h"

#include "watcher/files/access.h"
#include "watcher/files/beneath.h"
#include "watcher/files/move.h"
#include "watcher/files/names.h"

#include <errno.h>
#include <fcntl.h>

enum { MOST_NAME_RACES = 8 };

static void clear_placement(void *data)
{
    Placement *placement = data;
    g_clear_pointer(&placement->staging, staging_unref);
    g_free(placement->staged);
    g_free(placement->target);
}

GArray *placements_new(void)
{
    GArray *placements = g_array_new(false, false, sizeof(Placement));
    g_array_set_clear_func(placements, clear_placement);
    return placements;
}

void placements_discard(GArray *placements)
{
    for (guint i = 0; i < placements->len; i++) {
        const Placement *placement = &g_array_index(placements, Placement, i);
        if (!placement->is_out && placement->staging != NULL) {
            unlinkat(placement->staging->fd, placement->staged, 0);
        }
    }
}

static Shelf *shelf_for(Shelves *shelves, const char *root, const char *target, Fault *fault)
{
    g_autofree char *folder = path_parent(target);
    return shelves_open(shelves, root, folder, fault);
}

static bool target_is_taken(Shelves *shelves, const char *root, const char *target)
{
    g_autofree char *folder = path_parent(target);
    Shelf *shelf = shelves_find(shelves, root, folder);
    return shelf != NULL && shelf_is_taken(shelf, path_name(target));
}

typedef struct {
    Shelves *shelves;
    const Task *task;
    const char *name, *date;
    GArray *files; /* of StagedFile, in the order to publish */
} Naming;

static char *target_of(const Naming *naming, const StagedFile *file, uint32_t copy)
{
    const char *given = g_array_index(naming->task->treatment->outputs, Output, file->output).name;
    g_auto(NameParts) parts = name_split(naming->name != NULL ? naming->name : given);
    NameFields fields = {parts.dir,    parts.stem,     parts.ext,
                         naming->date, file->page + 1, naming->task->verdict.pages,
                         copy};
    if (naming->name == NULL) {
        g_autofree char *template = g_strconcat("{stem}.", parts.ext, NULL);
        return name_expand(template, fields, 0);
    }
    g_autofree char *expanded = name_expand(given, fields, 0);
    g_autofree char *composed = name_decode(expanded, "UTF-8");
    return name_clean(composed);
}

static bool copy_is_taken(uint32_t copy, void *context)
{
    const Naming *naming = context;
    for (guint i = 0; i < naming->files->len; i++) {
        const StagedFile *file = &g_array_index(naming->files, StagedFile, i);
        g_autofree char *target = target_of(naming, file, copy);
        if (target_is_taken(naming->shelves, naming->task->staging[file->output]->root, target)) {
            return true;
        }
    }
    return false;
}

static bool prepare(Shelves *shelves, Placement *placement, Fault *fault)
{
    Staging *staging = placement->staging;
    Shelf *shelf = shelf_for(shelves, staging->root, placement->target, fault);
    /* Found out now, so that a job publishes all of its outputs or none. */
    if (shelf == NULL || !shelf_is_writable(shelf, fault)) {
        return false;
    }
    AUTO_CLOSE int fd = open_file_beneath(staging->fd, placement->staged);
    if (fd < 0) {
        return fault_set(fault, staging->root);
    }
    access_inherit(fd, shelf->fd);
    sync_file_range(fd, 0, 0, SYNC_FILE_RANGE_WRITE);
    staging->needs_sync = true;

    g_autofree char *wanted = placement->target;
    placement->target = path_join(shelf->path, path_name(wanted));
    shelf_claim(shelf, path_name(wanted));
    return true;
}

static int by_page_then_output(const void *left, const void *right)
{
    const StagedFile *a = left, *b = right;
    int64_t order =
        a->page != b->page ? (int64_t)a->page - b->page : (int64_t)a->output - b->output;
    return (order > 0) - (order < 0);
}

GArray *publish_plan(Shelves *shelves, Task *task, const char *name, Fault *fault)
{
    g_autoptr(GArray) files = g_array_new(false, false, sizeof(StagedFile));
    for (guint i = task->staged->len; i-- > 0;) {
        StagedFile file = g_array_index(task->staged, StagedFile, i);
        if (file.output < task->treatment->outputs->len) {
            g_array_append_val(files, file);
            g_array_remove_index_fast(task->staged, i);
        }
    }
    g_array_sort(files, by_page_then_output);

    g_autofree char *date = name_today();
    Naming naming = {shelves, task, name, date, files};
    uint32_t copy = name_free_copy(copy_is_taken, &naming);

    g_autoptr(GArray) placements = placements_new();
    bool ready = true;
    for (guint i = 0; i < files->len; i++) {
        const StagedFile *file = &g_array_index(files, StagedFile, i);
        Placement placement = {staging_ref(task->staging[file->output]),
                               task_staged_name(task, file),
                               target_of(&naming, file, copy),
                               file->width,
                               file->height,
                               false};
        ready = ready && prepare(shelves, &placement, fault);
        g_array_append_val(placements, placement);
    }
    if (!ready) {
        placements_discard(placements);
        return NULL;
    }
    return g_steal_pointer(&placements);
}

bool publish_flush(const GArray *placements, Fault *fault)
{
    for (guint i = 0; i < placements->len; i++) {
        const Placement *placement = &g_array_index(placements, Placement, i);
        AUTO_CLOSE int fd = open_file_beneath(placement->staging->fd, placement->staged);
        if (fd < 0 || fsync(fd) != 0) {
            return fault_set(fault, placement->staging->root);
        }
    }
    return true;
}

typedef struct {
    Shelves *shelves;
    GArray *placements;
} Remainder;

static char *renumbered(const Placement *placement, uint32_t copy)
{
    g_autofree char *folder = path_parent(placement->target);
    g_autofree char *name = name_numbered(path_name(placement->target), copy, 0);
    return path_join(folder, name);
}

static bool remainder_is_taken(uint32_t copy, void *context)
{
    const Remainder *remainder = context;
    for (guint i = 0; i < remainder->placements->len; i++) {
        const Placement *placement = &g_array_index(remainder->placements, Placement, i);
        g_autofree char *target = renumbered(placement, copy);
        if (!placement->is_out &&
            target_is_taken(remainder->shelves, placement->staging->root, target)) {
            return true;
        }
    }
    return false;
}

/* Someone else took a name after it was planned. */
static void renumber_remainder(Shelves *shelves, GArray *placements)
{
    uint32_t copy = name_free_copy(remainder_is_taken, &(Remainder){shelves, placements});
    for (guint i = 0; i < placements->len; i++) {
        Placement *placement = &g_array_index(placements, Placement, i);
        if (!placement->is_out) {
            char *target = renumbered(placement, copy);
            g_free(placement->target);
            placement->target = target;
        }
    }
}

static bool place(Shelves *shelves, Placement *placement, Fault *fault)
{
    Shelf *shelf = shelf_for(shelves, placement->staging->root, placement->target, fault);
    if (shelf == NULL) {
        return false;
    }
    const char *name = path_name(placement->target);
    if (!move_own_file(placement->staging->fd, placement->staged, shelf->fd, name)) {
        return fault_set(fault, shelf->full_path);
    }
    shelf_filled(shelf, name);
    placement->is_out = true;
    return true;
}

bool publish_commit(Shelves *shelves, GArray *placements, Fault *fault)
{
    unsigned races = 0;
    for (guint i = 0; i < placements->len; i++) {
        Placement *placement = &g_array_index(placements, Placement, i);
        while (!placement->is_out && !place(shelves, placement, fault)) {
            if (fault->error != EEXIST || ++races > MOST_NAME_RACES) {
                return false;
            }
            fault_clear(fault);
            renumber_remainder(shelves, placements);
        }
    }
    return true;
}

void publish_list_outputs(const GArray *placements, Outcome *outcome)
{
    g_array_set_size(outcome->outputs, 0);
    for (guint i = 0; i < placements->len; i++) {
        const Placement *placement = &g_array_index(placements, Placement, i);
        const char *root = placement->staging->root;
        g_autofree char *path = path_join(g_str_equal(root, ".") ? "" : root, placement->target);
        outcome_add_output(outcome, path, placement->width, placement->height);
    }
}
