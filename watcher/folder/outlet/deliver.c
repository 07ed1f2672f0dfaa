/* Acts on each verdict, and publishes: files to disk, then the journal, then the names. */
#include "watcher/folder/entry.h"
#include "watcher/folder/filing.h"
#include "watcher/folder/intake/intake.h"
#include "watcher/folder/outlet/outlet.h"
#include "watcher/folder/receipt.h"
#include "watcher/folder/trouble.h"
#include "watcher/report/files.h"

/* Its source was not as it had been found: what it is now is soon known. */
#define AFTER_NOT_RUN (20 * MILLISECOND)

typedef struct {
    GPtrArray *entries, *records, *tasks;
} Batch;

static Record *plan(Folder *folder, const Entry *entry, Task *task, Fault *fault)
{
    g_autoptr(Record) record = filing_record(folder, entry, fault);
    GArray *placements =
        record != NULL ? publish_plan(folder->shelves, task, record->filed_as, fault) : NULL;
    if (placements == NULL) {
        return NULL;
    }
    g_array_unref(record->placements);
    record->placements = placements;
    record->state = RECORD_STAGED;
    record->digest = task->digest;
    record->outbox = g_strdup(task->staging[0]->root);
    record->staging = g_strdup(task->staging[0]->name);
    record->outcome->verdict = task->verdict;
    record->outcome->thumbnail = reports_thumbnail_name(task, folder->key);
    return g_steal_pointer(&record);
}

/* Takes the task. */
static void judge(Folder *folder, Task *finished, Batch *batch)
{
    g_autoptr(Task) task = finished;
    Entry *entry = task->owner;
    if (entry == NULL) {
        return;
    }
    entry->task = NULL;
    entry->ms = task->ms;
    if (task->end == TASK_NOT_RUN || (task->is_settled && !examine_is_unchanged(folder, entry))) {
        entry_wake(folder, entry, AFTER_NOT_RUN);
    } else if (task->end == TASK_FAULT) {
        trouble_hold(folder, entry, &task->fault);
    } else if (task->verdict.cause != CAUSE_NONE) {
        entry_refuse(folder, entry, &task->verdict);
    } else if (task_is_unpacked_zip(task)) {
        archive_open(folder, entry, g_steal_pointer(&task));
    } else if (task->verdict.pages == 0) {
        entry_hold(folder, entry, HOLD_QUIET);
    } else {
        Record *record = plan(folder, entry, task, &task->fault);
        if (record == NULL) {
            trouble_hold(folder, entry, &task->fault);
            return;
        }
        g_ptr_array_add(batch->entries, entry);
        g_ptr_array_add(batch->records, record);
        g_ptr_array_add(batch->tasks, g_steal_pointer(&task));
    }
}

static bool record_as_staged(Folder *folder, GPtrArray *records, Fault *fault)
{
    for (guint i = 0; i < records->len; i++) {
        if (!publish_flush(((Record *)records->pdata[i])->placements, fault)) {
            return false;
        }
    }
    if (!stagings_sync(folder->stagings, fault)) {
        return false;
    }
    database_begin(folder->journal, OUTLASTS_POWER_CUT);
    for (guint i = 0; i < records->len; i++) {
        records_save(folder->journal, records->pdata[i]);
        records_save_outputs(folder->journal, records->pdata[i]);
    }
    return database_commit(folder->journal, fault);
}

bool deliver_staged(Folder *folder, GPtrArray *records, Fault *fault)
{
    g_autoptr(GPtrArray) out = g_ptr_array_new();
    for (guint i = 0; i < records->len; i++) {
        Record *record = records->pdata[i];
        g_auto(Fault) own = {0};
        if (publish_commit(folder->shelves, record->placements, fault->error ? &own : fault)) {
            publish_list_outputs(record->placements, record->outcome);
            g_ptr_array_add(out, record);
        }
    }
    return conclude(folder, out, fault) && out->len == records->len;
}

static void publish(Folder *folder, Batch *batch)
{
    g_auto(Fault) fault = {0};
    if (!record_as_staged(folder, batch->records, &fault)) {
        for (guint i = 0; i < batch->entries->len; i++) {
            placements_discard(((Record *)batch->records->pdata[i])->placements);
            trouble_hold(folder, batch->entries->pdata[i], &fault);
        }
        return;
    }
    for (guint i = 0; i < batch->tasks->len; i++) {
        const Record *record = batch->records->pdata[i];
        reports_keep_thumbnail(folder->shelves, batch->tasks->pdata[i], record->outcome->thumbnail);
    }
    bool is_out = deliver_staged(folder, batch->records, &fault);
    for (guint i = 0; i < batch->entries->len; i++) {
        Entry *entry = batch->entries->pdata[i];
        if (entry->archive != NULL) {
            entry_drop(folder, entry);
        } else {
            departure_withdraw_reason(folder, batch->records->pdata[i]);
            receipt_issue(entry, batch->records->pdata[i]);
            trouble_release(folder, entry);
            entry_hold(folder, entry, HOLD_LINGER);
        }
    }
    if (!is_out) {
        for (guint i = 0; i < batch->tasks->len; i++) {
            recover_keep_staging(folder, ((Task *)batch->tasks->pdata[i])->staging[0]);
        }
        folder_end_chore(folder, CHORE_RECOVER, &fault);
    }
}

void deliver(Folder *folder)
{
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    g_autoptr(GPtrArray) records = records_new();
    g_autoptr(GPtrArray) tasks = g_ptr_array_new_with_free_func((GDestroyNotify)task_free);
    Batch batch = {entries, records, tasks};
    Task *task;
    for (int i = 0; i < BATCH_SIZE && (task = lane_collect(folder->lane)); i++) {
        judge(folder, task, &batch);
        folder->has_news = true;
    }
    if (entries->len > 0) {
        publish(folder, &batch);
    }
}
