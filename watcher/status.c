/* The life of a FolderStatus. */
#include "watcher/status.h"

static const char *const wait_names[WAIT_COUNT] = {
    [WAIT_WRITER] = "writer", [WAIT_QUIET] = "quiet", [WAIT_INCOMPLETE] = "incomplete",
    [WAIT_TURN] = "turn",     [WAIT_FAULT] = "fault", [WAIT_LINGER] = "linger",
};

const char *wait_reason_name(WaitReason why)
{
    return wait_names[why];
}

WaitReason wait_reason_named(const char *name)
{
    WaitReason why = 0;
    while (why < WAIT_COUNT - 1 && g_strcmp0(wait_names[why], name) != 0) {
        why++;
    }
    return why;
}

static void clear_waiting_file(void *file)
{
    g_free(((WaitingFile *)file)->name);
}

FolderStatus *folder_status_new(const char *inbox)
{
    FolderStatus *status = g_new0(FolderStatus, 1);
    status->inbox = g_utf8_make_valid(inbox, -1);
    status->waiting_files = g_array_new(false, false, sizeof(WaitingFile));
    g_array_set_clear_func(status->waiting_files, clear_waiting_file);
    return status;
}

FolderStatus *folder_status_copy(const FolderStatus *status)
{
    FolderStatus *copy = folder_status_new(status->inbox);
    copy->waiting = status->waiting;
    copy->working = status->working;
    copy->done = status->done;
    copy->failed = status->failed;
    fault_copy(&copy->fault, &status->fault);
    for (guint i = 0; i < status->waiting_files->len; i++) {
        const WaitingFile *file = &g_array_index(status->waiting_files, WaitingFile, i);
        folder_status_add_file(copy, file->name, file->why, file->since);
    }
    return copy;
}

void folder_status_free(FolderStatus *status)
{
    g_free(status->inbox);
    fault_clear(&status->fault);
    g_array_unref(status->waiting_files);
    g_free(status);
}

void folder_status_add_file(FolderStatus *status, const char *name, WaitReason why, int64_t since)
{
    WaitingFile file = {g_strdup(name), why, since};
    g_array_append_val(status->waiting_files, file);
}
