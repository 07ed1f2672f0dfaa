/* Keeps the Directories and their Entries equal to what is on disk, by listing it. */
#include "watcher/files/beneath.h"
#include "watcher/files/junk.h"
#include "watcher/folder/entry.h"
#include "watcher/folder/intake/intake.h"
#include "watcher/folder/orders/orders.h"
#include "watcher/folder/trouble.h"

#include <errno.h>

#define AUTO_POLL (2 * SECOND)
#define RESCAN_INTERVAL (10 * SECOND)

/* Whoever deleted the inbox may be about to make it again, and would find it in the way. */
#define REMAKE_DELAY (10 * SECOND)

/* A large tree is listed less often: for at most this share of the time. */
enum { POLL_DUTY = 5, RESCAN_DUTY = 200, MOST_STRETCH = 10, DEEPEST = 64 };

/* Bounded, so that one listing that hung does not put off the next for hours. */
static int64_t pause_after(int64_t began, int duty, int64_t interval)
{
    return CLAMP((g_get_monotonic_time() - began) * duty, interval, interval * MOST_STRETCH);
}

static void scan(Folder *folder, Directory *directory, bool is_deep);

static void ring_poll(Folder *folder, void *directory)
{
    scan(folder, directory, false);
}

static Directory *directory_new(Directory *parent, const char *name)
{
    Directory *directory = g_new(Directory, 1);
    *directory = (Directory){
        .path = path_join(parent != NULL ? parent->path : "", name),
        .parent = parent,
        .files = g_hash_table_new(g_str_hash, g_str_equal),
        .children = g_hash_table_new(g_str_hash, g_str_equal),
        .watch = -1,
        .poll = {ring_poll, directory},
    };
    if (parent != NULL) {
        g_hash_table_insert(parent->children, (char *)path_name(directory->path), directory);
    }
    return directory;
}

Directory *tree_new(void)
{
    return directory_new(NULL, "");
}

/* Drops what the latest scan did not find. */
static void sweep(Folder *folder, Directory *directory)
{
    g_autoptr(GList) files = g_hash_table_get_values(directory->files);
    for (GList *link = files; link != NULL; link = link->next) {
        if (((Entry *)link->data)->last_scan != directory->scans) {
            entry_drop(folder, link->data);
        }
    }
    g_autoptr(GList) children = g_hash_table_get_values(directory->children);
    for (GList *link = children; link != NULL; link = link->next) {
        if (((Directory *)link->data)->last_scan != directory->scans) {
            tree_free(folder, link->data);
        }
    }
}

static void set_trouble(Folder *folder, Directory *directory, const Fault *fault)
{
    int before = directory->trouble != NULL;
    trouble_set(folder, &directory->trouble, fault);
    int change = (directory->trouble != NULL) - before;
    if (change != 0) {
        subfolder_count(folder, directory->subfolder, change);
    }
}

static void forget(Folder *folder, Directory *directory)
{
    if (directory != folder->root || folder->is_ending) {
        set_trouble(folder, directory, NULL);
    }
    directory->scans++;
    sweep(folder, directory);
    events_unwatch(folder, directory);
    if (directory->parent == folder->root && directory->subfolder != NULL) {
        subfolder_drop(folder, g_steal_pointer(&directory->subfolder));
    }
    directory->is_known = false;
}

void tree_free(Folder *folder, Directory *directory)
{
    forget(folder, directory);
    if (directory->parent != NULL) {
        g_hash_table_remove(directory->parent->children, path_name(directory->path));
    }
    alarm_cancel(&directory->poll);
    g_hash_table_unref(directory->files);
    g_hash_table_unref(directory->children);
    g_free(directory->path);
    g_free(directory);
}

static bool ignores(const Folder *folder, const Directory *parent, const char *name,
                    bool is_directory)
{
    g_autofree char *path = path_join(parent->path, name);
    return junk_is_ignored(folder->settings, path, is_directory);
}

Entry *tree_entry(Folder *folder, Directory *directory, const char *name)
{
    Entry *entry = g_hash_table_lookup(directory->files, name);
    return entry != NULL || ignores(folder, directory, name, false)
               ? entry
               : entry_new_file(folder, directory, name);
}

bool tree_hides(const Folder *folder, const char *path)
{
    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    const Directory *directory = folder->root;
    for (char **name = names; *name != NULL && directory != NULL; name++) {
        if (directory->trouble != NULL) {
            return true;
        }
        directory = g_hash_table_lookup(directory->children, *name);
    }
    return false;
}

int64_t poll_interval(const Folder *folder)
{
    return folder->settings->poll != 0 ? folder->settings->poll : AUTO_POLL;
}

/* Starts afresh if another directory has taken this one's name. */
static bool identify(Folder *folder, Directory *directory, int fd, const char *name)
{
    Stamp stamp;
    if (!stamp_take(fd, name, &stamp)) {
        return false;
    }
    Filesystem filesystem = filesystem_of(fd);
    if (directory->is_known && filesystem_same_file(filesystem, &stamp, &directory->stamp)) {
        return true;
    }
    forget(folder, directory);
    directory->is_known = true;
    directory->stamp = stamp;
    directory->filesystem = filesystem;
    if (directory->parent != NULL) {
        directory->subfolder = directory->parent == folder->root ? subfolder_new(folder, directory)
                                                                 : directory->parent->subfolder;
        subfolder_add_directory(folder, directory);
    }
    return true;
}

static void notice_file(Folder *folder, Directory *directory, int fd, const char *name)
{
    Entry *entry = tree_entry(folder, directory, name);
    if (entry != NULL) {
        entry->last_scan = directory->scans;
        examine_briefly(folder, entry, fd);
    }
}

static Directory *notice_child(Folder *folder, Directory *parent, const char *name)
{
    if (ignores(folder, parent, name, true)) {
        return NULL;
    }
    Directory *child = g_hash_table_lookup(parent->children, name) ?: directory_new(parent, name);
    child->last_scan = parent->scans;
    return child;
}

static bool list(Folder *folder, Directory *directory, int fd)
{
    g_autoptr(DIR) listing = list_directory(fd);
    if (listing == NULL) {
        return false;
    }
    directory->scans++;
    for (struct dirent *found; (found = next_entry(listing));) {
        if (found->d_type == DT_REG) {
            notice_file(folder, directory, fd, found->d_name);
        } else if (found->d_type == DT_DIR) {
            notice_child(folder, directory, found->d_name);
        }
    }
    if (errno != 0) {
        return false;
    }
    sweep(folder, directory);
    return true;
}

static int open_directory(Folder *folder, const Directory *directory)
{
    unsigned depth = 0;
    for (const char *at = directory->path; *at != '\0'; at++) {
        depth += *at == '/';
    }
    if (depth >= DEEPEST) {
        errno = ENAMETOOLONG;
        return -1;
    }
    return folder_inbox(folder) < 0 ? -1 : open_directory_beneath(folder->inbox, directory->path);
}

/* False if it could not be listed, in which case it may have been freed. */
static bool scan_alone(Folder *folder, Directory *directory)
{
    int64_t began = g_get_monotonic_time();
    AUTO_CLOSE int fd = open_directory(folder, directory);
    /* The watch comes before the listing, so that no file slips between them. */
    bool is_open = fd >= 0 && identify(folder, directory, fd, "");
    bool is_heard = is_open && events_watch(folder, directory, fd);
    g_auto(Fault) fault = {0};
    if (!is_open || !list(folder, directory, fd)) {
        bool is_gone = errno_is_absence();
        folder_fault(folder, directory->path, &fault);
        if (is_gone && directory != folder->root) {
            tree_free(folder, directory);
            return false;
        }
        if (is_gone) {
            forget(folder, directory);
        } else if (!directory->is_known && directory->parent != NULL) {
            /* From outside, so that its order waits for it. */
            AUTO_CLOSE int parent = folder_open_parent(folder, directory->path);
            identify(folder, directory, parent, path_name(directory->path));
        }
    }
    set_trouble(folder, directory, &fault);
    if (folder->is_once) {
        return fault.error == 0;
    }
    if (fault.error != 0) {
        alarm_hasten(folder->alarms, &directory->poll, RETRY_INTERVAL / 2);
    } else if (!is_heard || folder->settings->poll != 0) {
        alarm_hasten(folder->alarms, &directory->poll,
                     pause_after(began, POLL_DUTY, poll_interval(folder)));
    }
    return fault.error == 0;
}

static void note_inbox(Folder *folder, bool is_there)
{
    if (is_there && !folder->inbox_is_there) {
        subfolders_resume(folder);
        folder->was_ever_scanned = true;
    } else if (!is_there && folder->inbox_is_there) {
        folder_ask(folder, CHORE_MAKE_FOLDERS, REMAKE_DELAY);
    }
    folder->inbox_is_there = is_there;
}

static void scan(Folder *folder, Directory *directory, bool is_deep)
{
    bool is_root = directory == folder->root;
    bool is_listed = scan_alone(folder, directory);
    if (is_listed) {
        /* A share that comes back has lost all of its watches. */
        is_deep |= is_root && !folder->inbox_is_there;
        g_autoptr(GList) children = g_hash_table_get_values(directory->children);
        for (GList *link = children; link != NULL; link = link->next) {
            if (is_deep || !((Directory *)link->data)->is_known) {
                scan(folder, link->data, is_deep);
            }
        }
    }
    if (is_root) {
        note_inbox(folder, is_listed);
    }
}

void tree_visit(Folder *folder, Directory *parent, const char *name)
{
    Directory *child = notice_child(folder, parent, name);
    if (child != NULL) {
        scan(folder, child, false);
    }
}

void tree_rescan(Folder *folder)
{
    int64_t began = g_get_monotonic_time();
    scan(folder, folder->root, true);
    if (!folder->is_once) {
        folder_ask(folder, CHORE_RESCAN, pause_after(began, RESCAN_DUTY, RESCAN_INTERVAL));
    }
}
