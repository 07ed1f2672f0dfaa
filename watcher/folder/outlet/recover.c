/*
 * Takes up where a crash or a fault left off. A STAGED record whose staged file is gone was
 * published, even if someone has since taken the output. If its whole staging folder is gone,
 * nothing can be told, and the file is converted again: twice is better than never.
 */
#include "watcher/files/beneath.h"
#include "watcher/folder/outlet/outlet.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

static bool find_staged_files(Record *record, Staging *staging, Fault *fault)
{
    for (guint i = 0; i < record->placements->len; i++) {
        Placement *placement = &g_array_index(record->placements, Placement, i);
        placement->staging = staging_ref(staging);
        struct stat status;
        bool is_there = fstatat(staging->fd, placement->staged, &status, AT_SYMLINK_NOFOLLOW) == 0;
        if (!is_there && errno != ENOENT) {
            return fault_set(fault, staging->root);
        }
        /* Where a rename cannot refuse to replace, publishing is a link and then an unlink. */
        placement->is_out = !is_there || status.st_nlink > 1;
        if (is_there && placement->is_out) {
            unlinkat(staging->fd, placement->staged, 0);
        }
    }
    return true;
}

static bool undo(Folder *folder, Record *record, Fault *fault)
{
    database_begin(folder->journal, OUTLASTS_POWER_CUT);
    if (record->state == RECORD_STAGED || record_is_refusal(record) ||
        record->kind == KIND_SIDECAR) {
        records_delete(folder->journal, record->id);
    } else {
        record->state = RECORD_PUBLISHED;
        records_save(folder->journal, record);
    }
    return database_commit(folder->journal, fault);
}

void recover_keep_staging(Folder *folder, Staging *staging)
{
    if (!g_ptr_array_find(folder->evidence, staging, NULL)) {
        g_ptr_array_add(folder->evidence, staging_ref(staging));
    }
}

static bool mend(Folder *folder, Record *record, Fault *fault)
{
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    g_ptr_array_add(alone, record);
    if (record->state == RECORD_MOVING) {
        bool is_finished;
        return departure_mend(folder, record, &is_finished, fault) &&
               (is_finished ? conclude(folder, alone, fault) : undo(folder, record, fault));
    }
    g_autoptr(Staging) staging =
        stagings_reopen(folder->stagings, record->outbox, record->staging, fault);
    if (staging == NULL) {
        return fault->error == 0 && undo(folder, record, fault);
    }
    recover_keep_staging(folder, staging);
    return find_staged_files(record, staging, fault) && deliver_staged(folder, alone, fault);
}

void recover(Folder *folder)
{
    g_auto(Fault) first = {0};
    g_autoptr(GPtrArray) records = records_interrupted(folder->journal);
    database_is_well(folder->journal, &first);
    for (guint i = 0; i < records->len; i++) {
        g_auto(Fault) fault = {0};
        if (!mend(folder, records->pdata[i], &fault) && first.error == 0) {
            fault_copy(&first, &fault);
        }
    }
    if (first.error == 0) {
        g_ptr_array_set_size(folder->evidence, 0);
        stagings_sweep(folder->stagings, folder->settings->outbox);
    }
    retire_unblock(folder);
    folder_ask(folder, CHORE_CLOSE_ORDERS, 0);
    folder_end_chore(folder, CHORE_RECOVER, &first);
}
