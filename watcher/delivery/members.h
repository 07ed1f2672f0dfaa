/* The files of an unpacked zip, as those of a folder would be taken. */
#pragma once

#include "watcher/work/task.h"

typedef struct {
    uint32_t number;        /* its place in the zip, and its name in the spool */
    char *path;             /* decoded, with "/" between folders, and nothing that leads out */
    const Verdict *refusal; /* NULL if it was unpacked; it lives as long as the task */
} Member;

/* An array of Member, less junk and sidecars. If none is left, the task's verdict says so. */
GArray *members_list(Task *zip, const FolderConfig *folder);

/* The spool's full path. */
char *members_spool(const Task *zip);

Task *member_task(const Task *zip, uint32_t number, Config *config, const Treatment *treatment);
