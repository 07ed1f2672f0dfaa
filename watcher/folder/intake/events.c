/* Turns inotify's events into signs for files, and into scans for directories. */
#include "watcher/files/junk.h"
#include "watcher/folder/entry.h"
#include "watcher/folder/intake/intake.h"
#include "watcher/folder/orders/orders.h"
#include "watcher/folder/receipt.h"
#include "watcher/log.h"

#include <stdalign.h>
#include <sys/inotify.h>
#include <unistd.h>

#define ARRIVALS (IN_CREATE | IN_MOVED_TO | IN_MODIFY | IN_CLOSE_WRITE | IN_ATTRIB)
#define DEPARTURES (IN_DELETE | IN_MOVED_FROM)
#define OWN_END (IN_DELETE_SELF | IN_MOVE_SELF)

/* A probe while its maker is still opening it could make that open fail. */
#define AFTER_CREATION (50 * MILLISECOND)

enum { MOST_READS_A_TURN = 16 };

void events_unwatch(Folder *folder, Directory *directory)
{
    if (directory->watch >= 0) {
        inotify_rm_watch(folder->inotify, directory->watch);
        g_hash_table_remove(folder->watches, GINT_TO_POINTER(directory->watch));
        directory->watch = -1;
    }
}

bool events_watch(Folder *folder, Directory *directory, int fd)
{
    if (folder->is_once || directory->filesystem == FILESYSTEM_REMOTE) {
        return false;
    }
    /* By descriptor: a name could be swapped for a symlink. */
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", fd);
    int watch =
        inotify_add_watch(folder->inotify, path, ARRIVALS | DEPARTURES | OWN_END | IN_EXCL_UNLINK);
    if (watch < 0 && !folder->has_lacked_watches) {
        log_line("polling in %s: inotify has no watches left", folder->settings->inbox);
        folder->has_lacked_watches = true;
    }
    if (watch != directory->watch) {
        events_unwatch(folder, directory);
    }
    if (watch >= 0) {
        /* A directory that was renamed keeps its watch. */
        Directory *former = g_hash_table_lookup(folder->watches, GINT_TO_POINTER(watch));
        if (former != NULL) {
            former->watch = -1;
        }
        directory->watch = watch;
        g_hash_table_insert(folder->watches, GINT_TO_POINTER(watch), directory);
    }
    return watch >= 0 && directory->filesystem == FILESYSTEM_LOCAL;
}

static void hear_of_file(Folder *folder, Entry *entry, uint32_t mask)
{
    int64_t now = g_get_monotonic_time();
    if (mask & IN_MODIFY) {
        settle_hear(&entry->settle, SIGN_WRITING, now);
        entry_restart(folder, entry);
        if (entry->receipt != NULL) {
            entry->receipt->is_doubted = true;
        }
        entry_wake(folder, entry, SECOND);
        return;
    }
    if (mask & IN_CREATE) {
        settle_hear(&entry->settle, SIGN_NONE, now);
    } else if (mask & (IN_CLOSE_WRITE | IN_MOVED_TO)) {
        settle_hear(&entry->settle, mask & IN_MOVED_TO ? SIGN_RENAMED : SIGN_CLOSED, now);
    }
    entry_wake(folder, entry, mask & IN_CREATE ? AFTER_CREATION : 0);
}

static void hear_of_name(Folder *folder, Directory *directory, const char *name, uint32_t mask)
{
    if ((mask & ARRIVALS) && !junk_is_litter(name) && !g_str_has_prefix(name, OWN_PREFIX)) {
        subfolder_stir(folder, directory->subfolder, g_get_monotonic_time());
    }
    if (mask & IN_ISDIR) {
        tree_visit(folder, directory, name);
        return;
    }
    bool has_left = (mask & DEPARTURES) != 0;
    Entry *entry = has_left ? g_hash_table_lookup(directory->files, name)
                            : tree_entry(folder, directory, name);
    if (entry != NULL && has_left) {
        entry_drop(folder, entry);
    } else if (entry != NULL) {
        hear_of_file(folder, entry, mask);
    }
}

static void hear_overflow(Folder *folder)
{
    for (GList *link = folder->entries.head; link != NULL; link = link->next) {
        Entry *entry = link->data;
        if (entry->settle.sign == SIGN_WRITING) {
            entry_wake(folder, entry, 0);
        }
        settle_hear(&entry->settle, SIGN_NONE, g_get_monotonic_time());
    }
    folder_ask(folder, CHORE_RESCAN, 0);
}

static void hear(Folder *folder, const struct inotify_event *event)
{
    Directory *directory = g_hash_table_lookup(folder->watches, GINT_TO_POINTER(event->wd));
    if (event->mask & IN_Q_OVERFLOW) {
        hear_overflow(folder);
    } else if (directory != NULL && event->len > 0) {
        hear_of_name(folder, directory, event->name, event->mask);
    } else if (directory != NULL) {
        alarm_hasten(folder->alarms, &directory->poll, 0);
    }
}

void events_read(Folder *folder)
{
    alignas(struct inotify_event) char buffer[65536];
    ssize_t size;
    for (int i = 0;
         i < MOST_READS_A_TURN && (size = read(folder->inotify, buffer, sizeof buffer)) > 0; i++) {
        for (const char *at = buffer; at < buffer + size;) {
            const struct inotify_event *event = (const void *)at;
            hear(folder, event);
            at += sizeof *event + event->len;
        }
    }
}
