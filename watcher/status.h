/* What the watcher is doing now, for `plainjpg status` and the status page. */
#pragma once

#include "watcher/fault.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum {
    WAIT_WRITER,     /* someone is still writing it */
    WAIT_QUIET,      /* a scanner may add pages */
    WAIT_INCOMPLETE, /* empty or cut short so far */
    WAIT_TURN,       /* ready, behind others */
    WAIT_FAULT,      /* the machine cannot take it now */
    WAIT_LINGER,     /* refused, unless its writer comes back to it */
    WAIT_COUNT,
} WaitReason;

const char *wait_reason_name(WaitReason why);
WaitReason wait_reason_named(const char *name);

typedef struct {
    char *name; /* its path in the inbox, as UTF-8 */
    WaitReason why;
    int64_t since; /* Unix time, in microseconds */
} WaitingFile;

typedef struct {
    char *inbox;
    uint64_t waiting, working, done, failed;
    Fault fault;
    GArray *waiting_files; /* of WaitingFile: at most a few dozen of `waiting` */
} FolderStatus;

FolderStatus *folder_status_new(const char *inbox);
FolderStatus *folder_status_copy(const FolderStatus *status);
void folder_status_free(FolderStatus *status);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FolderStatus, folder_status_free)

void folder_status_add_file(FolderStatus *status, const char *name, WaitReason why, int64_t since);
