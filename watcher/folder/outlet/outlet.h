/* From the workers to the outbox, and then the source to originals or quarantine. */
#pragma once

#include "watcher/delivery/members.h"
#include "watcher/folder/state.h"

/* How many files share one wait for the disk. */
enum { BATCH_SIZE = 32 };

/* deliver.c: takes in a batch of finished tasks. */
void deliver(Folder *folder);

/* Renames the outputs of STAGED records into place. */
bool deliver_staged(Folder *folder, GPtrArray *records, Fault *fault);

/* retire.c: moves a batch of the sources that are leaving. */
void retire(Folder *folder);

/* Has those that were blocked try again. */
void retire_unblock(Folder *folder);

/* departure.c: takes a MOVING record's source, which may be a member, to its destination. */
bool departure_make(Folder *folder, Record *record, const Entry *entry, Fault *fault);

/* After a fault or a crash: finishes the move if that is all that is left, or else undoes it. */
bool departure_mend(Folder *folder, Record *record, bool *is_finished, Fault *fault);

/* Removes the reason that a file left in quarantine when it was moved back to the inbox. */
void departure_withdraw_reason(Folder *folder, const Record *record);

/* conclude.c: records that these STAGED or MOVING records have taken their step, and tells. */
bool conclude(Folder *folder, GPtrArray *records, Fault *fault);

/* Queues a JSON line for `on_done`, in the open transaction. */
void conclude_queue_hook(Folder *folder, const char *line);

/* recover.c, CHORE_RECOVER: ends every step that the journal shows half taken. */
void recover(Folder *folder);

/* Keeps a staging folder until then, since even an empty one shows what was published. */
void recover_keep_staging(Folder *folder, Staging *staging);

/* archive.c: a zip whose members are being converted. */
struct Archive {
    Task *task; /* it keeps the unpacked files */
    Record *record;
    char *filed_under;
    uint32_t members, holders;
};

/* Takes the task. */
void archive_open(Folder *folder, Entry *entry, Task *unpacked);
void archive_release(Folder *folder, Archive *archive);
bool archive_is_open(const Folder *folder, int64_t record);
