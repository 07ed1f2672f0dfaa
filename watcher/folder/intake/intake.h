/* From the inbox to the workers. Events are hints; the directory is the truth. */
#pragma once

#include "watcher/folder/state.h"

/* tree.c: the directories of the inbox. */
Directory *tree_new(void);
void tree_free(Folder *folder, Directory *directory);

/* Lists the directory at this name, and any new ones in it. It is dropped if it is not there. */
void tree_visit(Folder *folder, Directory *parent, const char *name);

/* CHORE_RESCAN: lists them all. */
void tree_rescan(Folder *folder);

/* The file's entry, made if it is new; NULL if it is ignored. */
Entry *tree_entry(Folder *folder, Directory *directory, const char *name);

/* Whether this path is in a directory that cannot be read just now. */
bool tree_hides(const Folder *folder, const char *path);

int64_t poll_interval(const Folder *folder);

/* events.c: inotify. Watching says whether all changes will be heard. */
bool events_watch(Folder *folder, Directory *directory, int fd);
void events_unwatch(Folder *folder, Directory *directory);
void events_read(Folder *folder);

/* examine.c: an Entry's alarm. It looks at the file, and sends it on if it is ready. */
void examine(Folder *folder, void *owner);

/* Takes the file's stamp, without opening it, and wakes it if that has changed. */
void examine_briefly(Folder *folder, Entry *entry, int directory);

/* Whether the file is just as it was when last examined, with nobody writing to it. */
bool examine_is_unchanged(Folder *folder, const Entry *entry);

/* dispatch.c: gives the workers as many ready files as there is room for. */
void dispatch(Folder *folder);
