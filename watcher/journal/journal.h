/* Each inbox has one journal, in the private state folder. */
#pragma once

#include "watcher/files/mounts.h"
#include "watcher/journal/database.h"
#include "watcher/status.h"

/* Sixteen hex digits that stand for an inbox, however its path is spelled. */
char *journal_key(const char *inbox);

char *journal_path(const char *state, const char *key);

/* Makes a writable one if there is none. One from a later plainjpg is EPROTONOSUPPORT. */
Database *journal_open(const char *path, bool writable, Fault *fault);

/* Of the files done and failed, since the journal was made. */
void journal_count(Database *journal, bool converted);
void journal_load_counts(Database *journal, FolderStatus *status);

/* What a running watcher tells `plainjpg status`. */
void journal_save_status(Database *journal, const FolderStatus *status);
void journal_load_status(Database *journal, FolderStatus *status);

/* Mounts that keep their sightings in the journal. */
Mounts *journal_mounts(Database *journal);

/* The JSON lines that `on_done` has yet to be given. The next after `id` is NULL if none is. */
void journal_add_hook(Database *journal, const char *line);
char *journal_next_hook(Database *journal, int64_t *id);
void journal_remove_hook(Database *journal, int64_t id);
void journal_forget_hooks(Database *journal, int64_t before);
