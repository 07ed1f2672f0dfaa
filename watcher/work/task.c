/* The life of a Task, and of the files that it leaves. */
#include "watcher/work/task.h"

#include <inttypes.h>
#include <unistd.h>

static void clear_unpacked(void *data)
{
    Unpacked *member = data;
    g_free(member->name);
    g_free(member->refusal);
}

/* From the clock, so as not to repeat a name that a killed run left in a staging folder. */
static uint64_t new_id(void)
{
    static _Atomic uint64_t next;
    uint64_t unset = 0;
    atomic_compare_exchange_strong(&next, &unset, (uint64_t)g_get_real_time());
    return next++;
}

Task *task_new(Config *config, const Treatment *treatment, const char *root, const char *path)
{
    Task *task = g_new0(Task, 1);
    task->id = new_id();
    task->config = config_ref(config);
    task->treatment = treatment;
    task->recipe = config_recipe(config, treatment);
    task->root = g_strdup(root);
    task->path = g_strdup(path);
    task->staged = g_array_new(false, false, sizeof(StagedFile));
    task->unpacked = g_array_new(false, false, sizeof(Unpacked));
    g_array_set_clear_func(task->unpacked, clear_unpacked);
    return task;
}

void task_discard_files(Task *task)
{
    for (guint i = 0; i < task->staged->len; i++) {
        const StagedFile *file = &g_array_index(task->staged, StagedFile, i);
        g_autofree char *name = task_staged_name(task, file);
        unlinkat(task->staging[file->output]->fd, name, 0);
    }
    if (task->unpacked->len > 0) {
        g_autofree char *spool = task_spool(task);
        workspace_remove(task->workspace, spool);
    }
    g_array_set_size(task->staged, 0);
    g_array_set_size(task->unpacked, 0);
}

void task_free(Task *task)
{
    task_discard_files(task);
    for (size_t i = 0; i < MAX_OUTPUTS; i++) {
        g_clear_pointer(&task->staging[i], staging_unref);
    }
    g_array_unref(task->staged);
    g_array_unref(task->unpacked);
    fault_clear(&task->fault);
    config_unref(task->config);
    g_free(task->root);
    g_free(task->path);
    g_free(task);
}

bool task_stage_in(Task *task, Stagings *stagings, const char *root, Fault *fault)
{
    g_autoptr(Staging) staging = stagings_acquire(stagings, root, fault);
    for (size_t i = 0; staging != NULL && i < task->recipe.output_count; i++) {
        task->staging[i] = staging_ref(staging);
    }
    return staging != NULL;
}

char *task_staged_name(const Task *task, const StagedFile *file)
{
    return g_strdup_printf(".%" PRIx64 "-%u-%u.part", task->id, file->page, file->output);
}

char *task_spool(const Task *task)
{
    return g_strdup_printf("zip-%" PRIx64, task->id);
}

bool task_is_unpacked_zip(const Task *task)
{
    return task->end == TASK_JUDGED && task->verdict.cause == CAUSE_NONE && task->unpacked->len > 0;
}

void tasks_cancel(GHashTable *tasks)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, tasks);
    for (Task *task; g_hash_table_iter_next(&each, (void **)&task, NULL);) {
        task->cancelled = true;
    }
}
