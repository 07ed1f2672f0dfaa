/* An Entry's coming and going, and the lines that it stands in. */
#pragma once

#include "watcher/folder/state.h"

Entry *entry_new_file(Folder *folder, Directory *directory, const char *name);
Entry *entry_new_member(Folder *folder, Archive *archive, uint32_t member, const char *path);

/* It is done with, or is no longer there. */
void entry_drop(Folder *folder, Entry *entry);

/* The file has changed: whatever was under way for it, or known of it, is void. */
void entry_restart(Folder *folder, Entry *entry);

/* Has it examined after `delay`, or sooner. */
void entry_wake(Folder *folder, Entry *entry, int64_t delay);

/* Has it wait for that much stillness. */
void entry_hold(Folder *folder, Entry *entry, Hold hold);

void entry_refuse(Folder *folder, Entry *entry, const Verdict *verdict);

/* Members go to the front, so that few zips lie unpacked at once. */
void entry_join(Entry *entry, GQueue *line);

/* Takes the first from a line; NULL if it is empty. */
Entry *entry_next(GQueue *line);

bool entry_is_busy(const Entry *entry);

Patience entry_patience(const Folder *folder, const Entry *entry);
