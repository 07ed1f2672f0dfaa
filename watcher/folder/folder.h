/* One hot folder's work, a turn at a time. */
#pragma once

#include "watcher/folder/state.h"

typedef struct {
    Config *config;
    const FolderConfig *settings;
    const char *key;
    Database *journal;
    Hooks *hooks;
    Lane *lane;
    bool is_once;
} FolderParts;

/* Mends whatever an earlier run left half done, and scans the inbox. */
Folder *folder_new(const FolderParts *parts);

/* Does a little of whatever is due. */
void folder_turn(Folder *folder);

/* Milliseconds until the next turn is due, unless inotify or the lane calls first. */
int folder_timeout(const Folder *folder);

/* Whether a backlog is being worked off, so that a later turn would deliver more at once. */
bool folder_is_gathering(const Folder *folder);

void folder_reconfigure(Folder *folder, Config *config, const FolderConfig *settings);

/* For --once: whether all that can be done now has been. */
bool folder_is_done(Folder *folder);

/* Starts no more work. Once the lane is empty, it may be freed. */
void folder_wind_down(Folder *folder);
void folder_free(Folder *folder);
