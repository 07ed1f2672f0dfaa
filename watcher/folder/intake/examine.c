/* Looks at one file, and decides its next step. */
#include "watcher/files/beneath.h"
#include "watcher/folder/entry.h"
#include "watcher/folder/intake/intake.h"
#include "watcher/folder/orders/orders.h"
#include "watcher/folder/receipt.h"
#include "watcher/folder/trouble.h"

#include <errno.h>

/* How long --once gives a writer that may be just closing. */
#define LAST_CHANCE (200 * MILLISECOND)

static bool take_sight(int directory, const char *name, Sight *sight)
{
    if (!stamp_take(directory, name, &sight->stamp)) {
        return false;
    }
    sight->age = g_get_real_time() - sight->stamp.changed / 1000;
    return true;
}

/* False with errno. `fd` stays -1 for a file that its writer keeps to itself. */
static bool look(Folder *folder, const Entry *entry, Sight *sight, int *fd)
{
    AUTO_CLOSE int directory = folder_open_parent(folder, entry->path);
    const char *name = path_name(entry->path);
    *fd = directory < 0 ? -1 : open_file_beneath(directory, name);
    if (*fd >= 0) {
        sight->writer = probe_writer(*fd);
        return take_sight(*fd, "", sight);
    }
    sight->writer = WRITER_PRESENT;
    return directory >= 0 && (errno == EBUSY || errno == EAGAIN) &&
           take_sight(directory, name, sight);
}

static bool see(Folder *folder, Entry *entry, const Sight *sight)
{
    Patience patience = entry_patience(folder, entry);
    bool has_changed = settle_see(&entry->settle, sight, &patience, g_get_monotonic_time());
    if (has_changed) {
        entry_restart(folder, entry);
        subfolder_note_arrival(folder, entry->directory->subfolder, &entry->settle);
    }
    return has_changed;
}

void examine_briefly(Folder *folder, Entry *entry, int directory)
{
    Sight sight = {.writer = entry->settle.writer};
    if (!entry_is_busy(entry) &&
        (!take_sight(directory, path_name(entry->path), &sight) || see(folder, entry, &sight))) {
        entry_wake(folder, entry, 0);
    }
}

bool examine_is_unchanged(Folder *folder, const Entry *entry)
{
    Sight sight;
    AUTO_CLOSE int fd = -1;
    return look(folder, entry, &sight, &fd) && sight.writer != WRITER_PRESENT &&
           stamp_equal(&sight.stamp, &entry->settle.stamp);
}

/* Sets its alarm if it must wait, unless it is left for the next run. */
static bool must_wait(Folder *folder, Entry *entry)
{
    int64_t now = g_get_monotonic_time();
    Patience patience = entry_patience(folder, entry);
    Wait wait = settle_wait(&entry->settle, &patience, now);
    if (wait.until <= now) {
        return false;
    }
    trouble_release(folder, entry);
    bool may_be_closing =
        wait.why == WAIT_WRITER && g_get_real_time() < entry->arrived + LAST_CHANCE;
    if (!folder->is_once || !wait.is_open_ended || may_be_closing) {
        alarm_set(folder->alarms, &entry->alarm, wait.until);
    }
    return true;
}

static void send_on(Folder *folder, Entry *entry)
{
    bool needs_converting = entry->receipt == NULL && entry->refusal == NULL && !entry->is_sidecar;
    Hold hold = entry->settle.hold;
    if (needs_converting) {
        entry_join(entry, &folder->ready);
    } else if (entry->archive != NULL || hold == HOLD_LINGER || hold == HOLD_GIVE_UP) {
        entry_join(entry, &folder->leaving);
    } else {
        entry_hold(folder, entry, HOLD_LINGER);
    }
}

/* False with errno. */
static bool examine_file(Folder *folder, Entry *entry)
{
    Sight sight;
    AUTO_CLOSE int fd = -1;
    if (!look(folder, entry, &sight, &fd)) {
        return false;
    }
    see(folder, entry, &sight);
    if (entry_is_busy(entry)) {
        return true;
    }
    receipt_match(folder, entry);
    if (must_wait(folder, entry)) {
        return true;
    }
    if (!receipt_verify(folder, entry, fd)) {
        return false;
    }
    send_on(folder, entry);
    return true;
}

void examine(Folder *folder, void *owner)
{
    Entry *entry = owner;
    folder->has_news = true;
    if (entry->archive != NULL) {
        if (!entry_is_busy(entry)) {
            send_on(folder, entry);
        }
    } else if (examine_file(folder, entry)) {
        return;
    } else if (errno_is_absence()) {
        entry_drop(folder, entry);
    } else {
        g_auto(Fault) fault = {0};
        folder_fault(folder, entry->path, &fault);
        trouble_hold(folder, entry, &fault);
    }
}
