/* Counts the entries, and says why the oldest are waiting. */
#include "watcher/folder/snapshot.h"

#include "watcher/folder/entry.h"
#include "watcher/folder/filing.h"
#include "watcher/folder/trouble.h"

/* A long queue must not crowd out the files that are stuck. */
enum { MOST_LISTED = 30, MOST_LISTED_IN_TURN = 3 };

static WaitReason why_waiting(const Folder *folder, const Entry *entry)
{
    if (entry->trouble != NULL) {
        return WAIT_FAULT;
    }
    if (entry_is_busy(entry) || entry->archive != NULL) {
        return WAIT_TURN;
    }
    Patience patience = entry_patience(folder, entry);
    return entry->settle.is_seen
               ? settle_wait(&entry->settle, &patience, g_get_monotonic_time()).why
               : WAIT_WRITER;
}

FolderStatus *snapshot_take(Folder *folder)
{
    FolderStatus *status = folder_status_new(folder->settings->inbox);
    journal_load_counts(folder->journal, status);
    const Fault *fault = trouble_oldest(folder);
    if (fault != NULL) {
        fault_copy(&status->fault, fault);
    }
    uint32_t running = lane_running(folder->lane), in_turn = 0;
    for (GList *link = folder->entries.head; link != NULL; link = link->next) {
        const Entry *entry = link->data;
        bool is_done = (entry->receipt != NULL || entry->is_sidecar) && entry->trouble == NULL;
        if (entry->task != NULL && status->working < running) {
            status->working++;
        } else if (!is_done) {
            status->waiting++;
            WaitReason why = why_waiting(folder, entry);
            if (status->waiting_files->len < MOST_LISTED &&
                (why != WAIT_TURN || in_turn++ < MOST_LISTED_IN_TURN)) {
                g_autofree char *name = filing_rule_path(folder, entry);
                folder_status_add_file(status, name, why, entry->arrived);
            }
        }
    }
    return status;
}
