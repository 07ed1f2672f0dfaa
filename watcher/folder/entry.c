/* Keeps an Entry and all that points to it in step. */
#include "watcher/folder/entry.h"

#include "watcher/files/beneath.h"
#include "watcher/files/junk.h"
#include "watcher/folder/intake/intake.h"
#include "watcher/folder/orders/orders.h"
#include "watcher/folder/outlet/outlet.h"
#include "watcher/folder/receipt.h"
#include "watcher/folder/trouble.h"

static Entry *entry_new(Folder *folder, char *path)
{
    Entry *entry = g_new(Entry, 1);
    *entry = (Entry){
        .path = path,
        .arrived = g_get_real_time(),
        .alarm = {examine, entry},
        .in_folder.data = entry,
        .in_line.data = entry,
        .in_trouble.data = entry,
    };
    g_queue_push_tail_link(&folder->entries, &entry->in_folder);
    folder->has_news = true;
    return entry;
}

static void count_file(Folder *folder, const Entry *entry, int step)
{
    if (!sidecar_named(entry->path)) {
        tally(folder->pictures, sidecar_key(entry->path), step);
    }
    subfolder_count(folder, entry->directory->subfolder, step);
}

Entry *entry_new_file(Folder *folder, Directory *directory, const char *name)
{
    Entry *entry = entry_new(folder, path_join(directory->path, name));
    entry->directory = directory;
    entry->is_sidecar = sidecar_named(name);
    g_hash_table_insert(directory->files, (char *)path_name(entry->path), entry);
    count_file(folder, entry, 1);
    return entry;
}

Entry *entry_new_member(Folder *folder, Archive *archive, uint32_t member, const char *path)
{
    Entry *entry = entry_new(folder, g_strdup(path));
    entry->archive = archive;
    entry->member = member;
    return entry;
}

static void leave_line(Entry *entry)
{
    if (entry->line != NULL) {
        g_queue_unlink(g_steal_pointer(&entry->line), &entry->in_line);
    }
}

void entry_restart(Folder *folder, Entry *entry)
{
    leave_line(entry);
    if (entry->task != NULL) {
        entry->task->owner = NULL;
        entry->task->cancelled = true;
        entry->task = NULL;
    }
    g_clear_pointer(&entry->refusal, g_free);
    folder->has_news = true;
}

void entry_drop(Folder *folder, Entry *entry)
{
    entry_restart(folder, entry);
    trouble_release(folder, entry);
    receipt_park(folder, entry);
    alarm_cancel(&entry->alarm);
    g_queue_unlink(&folder->entries, &entry->in_folder);
    if (entry->directory != NULL) {
        g_hash_table_remove(entry->directory->files, path_name(entry->path));
        count_file(folder, entry, -1);
    } else {
        archive_release(folder, entry->archive);
    }
    g_free(entry->path);
    g_free(entry);
}

void entry_wake(Folder *folder, Entry *entry, int64_t delay)
{
    alarm_hasten(folder->alarms, &entry->alarm, delay);
}

void entry_hold(Folder *folder, Entry *entry, Hold hold)
{
    entry->settle.hold = hold;
    entry_wake(folder, entry, 0);
}

void entry_refuse(Folder *folder, Entry *entry, const Verdict *verdict)
{
    const char *code = cause_code(verdict->cause);
    bool may_be_completed = g_str_equal(code, "empty") || g_str_equal(code, "truncated");
    /* A zip that was half done may be past a limit that is new. */
    receipt_void(folder, entry);
    entry->refusal = g_memdup2(verdict, sizeof *verdict);
    entry_hold(folder, entry, may_be_completed ? HOLD_GIVE_UP : HOLD_LINGER);
}

void entry_join(Entry *entry, GQueue *line)
{
    entry->line = line;
    (entry->archive != NULL ? g_queue_push_head_link : g_queue_push_tail_link)(line,
                                                                               &entry->in_line);
}

Entry *entry_next(GQueue *line)
{
    Entry *entry = g_queue_peek_head(line);
    if (entry != NULL) {
        leave_line(entry);
    }
    return entry;
}

bool entry_is_busy(const Entry *entry)
{
    return entry->line != NULL || entry->task != NULL;
}

Patience entry_patience(const Folder *folder, const Entry *entry)
{
    const FolderConfig *settings = folder->settings;
    return (Patience){
        .quiet = settings->quiet,
        .linger = settings->linger,
        .give_up = settings->give_up,
        .poll = poll_interval(folder),
        .is_blind = entry->directory->filesystem == FILESYSTEM_REMOTE,
        .is_once = folder->is_once,
    };
}
