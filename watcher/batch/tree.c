/* Lists what a path on the command line holds. */
#include "watcher/batch/item.h"
#include "watcher/files/beneath.h"
#include "watcher/files/junk.h"
#include "watcher/files/names.h"
#include "watcher/log.h"

#include <errno.h>
#include <sys/stat.h>

typedef struct {
    GQueue *items;
    const FolderConfig *folder;
    struct stat outbox;
} Walk;

static void add_file(const Walk *walk, const char *path, const char *name)
{
    g_autofree char *decoded = name_decode(name, walk->folder->filename_encoding);
    g_queue_push_tail(walk->items, item_new(path, name_clean(decoded), &walk->folder->treatment));
}

static int by_name(const void *a, const void *b)
{
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

static bool add_tree(const Walk *walk, const char *directory, const char *name)
{
    g_autoptr(DIR) listing = opendir(directory);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) pictures = g_hash_table_new(NULL, NULL);
    for (struct dirent *entry; listing && (entry = next_entry(listing));) {
        if (!junk_is_ignored(walk->folder, entry->d_name, entry->d_type == DT_DIR)) {
            g_ptr_array_add(names, g_strdup(entry->d_name));
            sidecars_note(pictures, entry->d_name);
        }
    }
    bool is_whole = errno == 0;
    if (!is_whole) {
        log_line("failed %s: %s", directory, g_strerror(errno));
    }
    g_ptr_array_sort(names, by_name);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *path = path_join(directory, names->pdata[i]);
        g_autofree char *inner_name = path_join(name, names->pdata[i]);
        struct stat status = {0};
        /* A link to a file is taken; one to a folder might lead in a circle. */
        if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
            bool is_outbox =
                status.st_dev == walk->outbox.st_dev && status.st_ino == walk->outbox.st_ino;
            is_whole &= is_outbox || add_tree(walk, path, inner_name);
        } else if ((stat(path, &status) != 0 || S_ISREG(status.st_mode)) &&
                   !sidecar_of_any(pictures, names->pdata[i])) {
            add_file(walk, path, inner_name);
        }
    }
    return is_whole;
}

bool items_add_path(GQueue *items, const char *path, bool keep_its_name, const char *outbox,
                    const FolderConfig *folder)
{
    Walk walk = {.items = items, .folder = folder};
    stat(outbox, &walk.outbox);
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
        return add_tree(&walk, path, keep_its_name ? path_name(whole) : "");
    }
    add_file(&walk, path, path_name(whole));
    return true;
}
