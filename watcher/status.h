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
    WAIT_COUNT,
} WaitReason;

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
