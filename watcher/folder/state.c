/* Small services that all parts of a folder share. */
#include "watcher/folder/state.h"

#include "watcher/files/beneath.h"
#include "watcher/files/names.h"
#include "watcher/folder/trouble.h"

#include <errno.h>

int folder_inbox(Folder *folder)
{
    if (folder->inbox < 0) {
        folder->inbox = mounts_open(folder->mounts, folder->settings->inbox, false);
    }
    return folder->inbox;
}

int folder_open_parent(Folder *folder, const char *path)
{
    return folder_inbox(folder) < 0 ? -1 : open_parent_beneath(folder->inbox, path);
}

bool folder_fault(const Folder *folder, const char *path, Fault *fault)
{
    int error = errno;
    g_autofree char *name = folder_decode(folder, folder->inbox < 0 ? "" : path);
    g_autofree char *where = path_join(folder->settings->inbox, name);
    errno = error;
    return fault_set(fault, where);
}

char *folder_decode(const Folder *folder, const char *path)
{
    return name_decode(path, folder->settings->filename_encoding);
}

void folder_ask(Folder *folder, Chore chore, int64_t delay)
{
    alarm_hasten(folder->alarms, &folder->chores[chore], delay);
}

void folder_end_chore(Folder *folder, Chore chore, const Fault *fault)
{
    trouble_set(folder, &folder->chore_troubles[chore], fault);
    if (fault->error != 0) {
        folder_ask(folder, chore, RETRY_INTERVAL);
    }
}

void tally(GHashTable *table, uint64_t key, int step)
{
    int count = GPOINTER_TO_INT(g_hash_table_lookup(table, GSIZE_TO_POINTER(key))) + step;
    if (count > 0) {
        g_hash_table_insert(table, GSIZE_TO_POINTER(key), GINT_TO_POINTER(count));
    } else {
        g_hash_table_remove(table, GSIZE_TO_POINTER(key));
    }
}

bool is_tallied(GHashTable *table, uint64_t key)
{
    return g_hash_table_contains(table, GSIZE_TO_POINTER(key));
}
