/* A zip counts as a folder. Its members become entries, and it leaves when they are all done. */
#include "watcher/files/names.h"
#include "watcher/folder/entry.h"
#include "watcher/folder/filing.h"
#include "watcher/folder/orders/orders.h"
#include "watcher/folder/outlet/outlet.h"
#include "watcher/folder/receipt.h"
#include "watcher/folder/trouble.h"
#include "watcher/journal/orders.h"

static Record *new_record(Folder *folder, const Entry *entry, const Task *task, Fault *fault)
{
    g_autoptr(Record) record = filing_record(folder, entry, fault);
    if (record == NULL) {
        return NULL;
    }
    record->kind = KIND_ZIP;
    record->state = RECORD_UNPACKING;
    record->digest = task->digest;
    departure_withdraw_reason(folder, record);
    database_begin(folder->journal, OUTLASTS_POWER_CUT);
    if (entry->directory == folder->root && folder->settings->orders != TIME_FOREVER) {
        g_autofree char *stem = name_without_extension(record->filed_as);
        g_autofree char *label = NULL;
        record->order = order_open(folder, stem, &label);
    }
    records_save(folder->journal, record);
    return database_commit(folder->journal, fault) ? g_steal_pointer(&record) : NULL;
}

/* With a receipt, an earlier run was cut off in the middle of it. */
static Record *record_of(Folder *folder, const Entry *entry, const Task *task, Fault *fault)
{
    if (entry->receipt == NULL) {
        return new_record(folder, entry, task, fault);
    }
    Record *record = records_get(folder->journal, entry->receipt->record);
    if (record == NULL && database_is_well(folder->journal, fault)) {
        return new_record(folder, entry, task, fault);
    }
    return record;
}

static char *folder_for_members(Folder *folder, const Record *record)
{
    bool is_an_order = record->order != 0 && strchr(record->filed_as, '/') == NULL;
    char *label = is_an_order ? orders_label(folder->journal, record->order) : NULL;
    g_autofree char *stem = name_without_extension(record->filed_as);
    return label ?: name_clean(stem);
}

static void add_members(Folder *folder, Archive *archive, const GArray *members)
{
    /* Backwards, since each goes to the front of the line. */
    for (guint i = members->len; i-- > 0;) {
        const Member *member = &g_array_index(members, Member, i);
        if (records_have_member(folder->journal, archive->record->id, member->number)) {
            continue;
        }
        Entry *entry = entry_new_member(folder, archive, member->number, member->path);
        archive->holders++;
        if (member->refusal != NULL) {
            entry_refuse(folder, entry, member->refusal);
        } else {
            entry_join(entry, &folder->ready);
        }
    }
}

void archive_open(Folder *folder, Entry *entry, Task *unpacked)
{
    g_autoptr(Task) task = unpacked;
    g_autoptr(GArray) members = members_list(task, folder->settings);
    if (members->len == 0) {
        entry_refuse(folder, entry, &task->verdict);
        return;
    }
    Record *record = record_of(folder, entry, task, &task->fault);
    if (record == NULL) {
        trouble_hold(folder, entry, &task->fault);
        return;
    }
    receipt_issue(entry, record);
    trouble_release(folder, entry);
    entry_hold(folder, entry, HOLD_LINGER);

    Archive *archive = g_new(Archive, 1);
    *archive = (Archive){g_steal_pointer(&task), record, folder_for_members(folder, record),
                         members->len, 1};
    tally(folder->archives, (uint64_t)record->id, 1);
    order_hold(folder, record->order);
    add_members(folder, archive, members);
    archive_release(folder, archive);
}

void archive_release(Folder *folder, Archive *archive)
{
    if (--archive->holders > 0) {
        return;
    }
    /* If this is lost, the zip is unpacked again and found to be done. */
    g_auto(Fault) ignored = {0};
    database_begin(folder->journal, OUTLASTS_CRASH);
    records_finish_zip(folder->journal, archive->record->id, archive->members);
    database_commit(folder->journal, &ignored);
    tally(folder->archives, (uint64_t)archive->record->id, -1);
    order_release(folder, archive->record->order);
    retire_unblock(folder);
    record_free(archive->record);
    task_free(archive->task);
    g_free(archive->filed_under);
    g_free(archive);
}

bool archive_is_open(const Folder *folder, int64_t record)
{
    return is_tallied(folder->archives, (uint64_t)record);
}
