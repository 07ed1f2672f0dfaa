/* Walks an inbox, and counts. */
#include "watcher/service/backlog.h"

#include "watcher/files/beneath.h"
#include "watcher/files/junk.h"
#include "watcher/journal/records.h"

static uint64_t count(const FolderConfig *settings, GHashTable *converted, int fd, const char *path)
{
    uint64_t files = 0;
    g_autoptr(DIR) listing = fd >= 0 ? list_directory(fd) : NULL;
    for (struct dirent *found; listing != NULL && (found = next_entry(listing));) {
        g_autofree char *inner = path_join(path, found->d_name);
        if (junk_is_ignored(settings, inner, found->d_type == DT_DIR)) {
            continue;
        }
        if (found->d_type == DT_DIR) {
            AUTO_CLOSE int child = open_directory_beneath(fd, found->d_name);
            files += count(settings, converted, child, inner);
        }
        files += found->d_type == DT_REG && !sidecar_named(inner) &&
                 !g_hash_table_contains(converted, inner);
    }
    return files;
}

static void add_path(const Record *record, void *paths)
{
    g_hash_table_add(paths, g_strdup(record->path));
}

uint64_t backlog_count(const FolderConfig *settings, Database *journal)
{
    g_autoptr(GHashTable) converted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (journal != NULL) {
        records_each_in_inbox(journal, add_path, converted);
    }
    AUTO_CLOSE int inbox = open_root(settings->inbox);
    return count(settings, converted, inbox, "");
}
