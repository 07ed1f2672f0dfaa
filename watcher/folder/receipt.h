/*
 * A receipt ties a file in the inbox to its record in the journal, so that it is converted only
 * once. One whose file is not in sight is parked for a while: the file may have been renamed, or
 * the watcher may just have started.
 */
#pragma once

#include "watcher/folder/state.h"

struct Receipt {
    int64_t record;
    char *path;
    Stamp stamp;
    uint64_t digest;
    bool is_doubted; /* it has been written to, even if its stamp does not show it */
    Alarm expiry;
};

void receipt_issue(Entry *entry, const Record *record);

/* Each takes the entry's receipt, if it has one. */
void receipt_park(Folder *folder, Entry *entry);
void receipt_void(Folder *folder, Entry *entry);
void receipt_discard(Entry *entry);

/* Gives a file that has just been seen the receipt that is its own, and no other. */
void receipt_match(Folder *folder, Entry *entry);

/* Voids its receipt if the content is no longer what was converted. False if it cannot be read. */
bool receipt_verify(Folder *folder, Entry *entry, int fd);

/* Parks one for each source that the journal has in the inbox. */
void receipts_load(Folder *folder);

/* Gives up on all that are parked. */
void receipts_expire(Folder *folder);

void receipts_free(Folder *folder);
