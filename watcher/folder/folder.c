/* Puts the parts of a folder together, and runs them in order. */
#include "watcher/folder/folder.h"

#include "watcher/files/beneath.h"
#include "watcher/files/junk.h"
#include "watcher/folder/entry.h"
#include "watcher/folder/intake/intake.h"
#include "watcher/folder/orders/orders.h"
#include "watcher/folder/outlet/outlet.h"
#include "watcher/folder/receipt.h"
#include "watcher/folder/tidy.h"
#include "watcher/folder/trouble.h"

#include <sys/inotify.h>

/* --once stays for an order that closes this soon, and leaves any other to a later run. */
#define WORTH_WAITING (5 * SECOND)

enum { ALARMS_A_TURN = 256 };

static void make_folders(Folder *folder)
{
    const FolderConfig *settings = folder->settings;
    const char *paths[] = {folder->config->reports, settings->originals, settings->quarantine,
                           settings->outbox, settings->inbox};
    g_auto(Fault) fault = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        AUTO_CLOSE int fd = paths[i] != NULL ? mounts_open(folder->mounts, paths[i], true) : -1;
        if (paths[i] != NULL && fd < 0) {
            fault_set(&fault, paths[i]);
        }
    }
    folder_end_chore(folder, CHORE_MAKE_FOLDERS, &fault);
}

static void do_chore(Folder *folder, void *chore)
{
    static void (*const chores[CHORE_COUNT])(Folder *) = {
        [CHORE_MAKE_FOLDERS] = make_folders,
        [CHORE_RECOVER] = recover,
        [CHORE_RESCAN] = tree_rescan,
        [CHORE_CLOSE_ORDERS] = orders_close,
        [CHORE_TIDY] = tidy,
    };
    chores[GPOINTER_TO_UINT(chore)](folder);
}

static void end_turn(Folder *folder)
{
    shelves_close(folder->shelves);
    close_fd(&folder->inbox);
}

Folder *folder_new(const FolderParts *parts)
{
    Folder *folder = g_new(Folder, 1);
    *folder = (Folder){
        .config = config_ref(parts->config),
        .settings = parts->settings,
        .key = parts->key,
        .is_once = parts->is_once,
        .journal = parts->journal,
        .mounts = journal_mounts(parts->journal),
        .hooks = parts->hooks,
        .lane = parts->lane,
        .alarms = g_sequence_new(NULL),
        .troubles = g_hash_table_new(g_str_hash, g_str_equal),
        .inbox = -1,
        .inotify = parts->is_once ? -1 : inotify_init1(IN_NONBLOCK | IN_CLOEXEC),
        .watches = g_hash_table_new(NULL, NULL),
        .root = tree_new(),
        .pictures = g_hash_table_new(NULL, NULL),
        .parked = g_hash_table_new(NULL, NULL),
        .parked_by_path = g_hash_table_new(g_str_hash, g_str_equal),
        .parked_by_inode = g_hash_table_new(g_int64_hash, g_int64_equal),
        .archives = g_hash_table_new(NULL, NULL),
        .held_orders = g_hash_table_new(NULL, NULL),
        .evidence = g_ptr_array_new_with_free_func((GDestroyNotify)staging_unref),
        .has_news = true,
    };
    for (Chore chore = 0; chore < CHORE_COUNT; chore++) {
        folder->chores[chore] = (Alarm){.ring = do_chore, .owner = GUINT_TO_POINTER(chore)};
    }
    folder->shelves = shelves_new(folder->mounts);
    folder->stagings = stagings_new(folder->shelves, folder->key);
    make_folders(folder);
    recover(folder);
    receipts_load(folder);
    tree_rescan(folder);
    folder_ask(folder, CHORE_TIDY, 0);
    end_turn(folder);
    return folder;
}

void folder_turn(Folder *folder)
{
    if (folder->is_ending) {
        deliver(folder);
    } else {
        events_read(folder);
        deliver(folder);
        alarms_ring(folder->alarms, folder, ALARMS_A_TURN);
        dispatch(folder);
        retire(folder);
    }
    end_turn(folder);
}

int folder_timeout(const Folder *folder)
{
    if (folder->is_ending) {
        return -1;
    }
    bool has_work =
        folder->leaving.length > 0 || (folder->ready.length > 0 && lane_room(folder->lane) > 0);
    return has_work ? 0 : alarms_timeout(folder->alarms);
}

bool folder_is_gathering(const Folder *folder)
{
    return folder_timeout(folder) != 0 && lane_is_gathering(folder->lane, BATCH_SIZE);
}

void folder_reconfigure(Folder *folder, Config *config, const FolderConfig *settings)
{
    config_unref(folder->config);
    folder->config = config_ref(config);
    folder->settings = settings;
    mounts_accept_links(folder->mounts);
    lane_recall(folder->lane);
    for (GList *link = folder->entries.head, *next; link != NULL; link = next) {
        Entry *entry = link->data;
        next = link->next;
        if (entry->directory != NULL && junk_is_ignored(settings, entry->path, false)) {
            entry_drop(folder, entry);
        } else {
            entry_wake(folder, entry, 0);
        }
    }
    make_folders(folder);
    if (folder->inbox_is_there) {
        subfolders_resume(folder);
    }
    folder_ask(folder, CHORE_RESCAN, 0);
    folder_ask(folder, CHORE_TIDY, 0);
    folder->has_news = true;
}

static bool awaits_an_order(const Folder *folder)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, folder->root->children);
    for (Directory *directory; g_hash_table_iter_next(&each, NULL, (void **)&directory);) {
        const Subfolder *subfolder = directory->subfolder;
        if (subfolder != NULL && subfolder->order != 0 && subfolder->review.place != NULL &&
            subfolder->review.due < g_get_monotonic_time() + WORTH_WAITING) {
            return true;
        }
    }
    return false;
}

bool folder_is_done(Folder *folder)
{
    if (lane_held(folder->lane) > 0 || folder_timeout(folder) == 0) {
        return false;
    }
    for (GList *link = folder->entries.head; link != NULL; link = link->next) {
        if (((Entry *)link->data)->alarm.place != NULL) {
            return false;
        }
    }
    /* All that is in the inbox has been seen, so nothing is coming for these. */
    if (g_hash_table_size(folder->parked) > 0 && trouble_oldest(folder) == NULL) {
        receipts_expire(folder);
        folder_ask(folder, CHORE_CLOSE_ORDERS, 0);
        return false;
    }
    return !awaits_an_order(folder);
}

void folder_wind_down(Folder *folder)
{
    folder->is_ending = true;
    lane_recall(folder->lane);
    for (GList *link = folder->entries.head; link != NULL; link = link->next) {
        Task *task = ((Entry *)link->data)->task;
        if (task != NULL) {
            task->cancelled = true;
        }
    }
}

void folder_free(Folder *folder)
{
    tree_free(folder, folder->root);
    while (!g_queue_is_empty(&folder->entries)) {
        entry_drop(folder, g_queue_peek_head(&folder->entries));
    }
    for (Chore chore = 0; chore < CHORE_COUNT; chore++) {
        trouble_set(folder, &folder->chore_troubles[chore], NULL);
    }
    receipts_free(folder);
    for (guint i = 0; i < folder->evidence->len; i++) {
        ((Staging *)folder->evidence->pdata[i])->must_stay = true;
    }
    g_ptr_array_unref(folder->evidence);
    GHashTable *tables[] = {folder->troubles, folder->watches,        folder->pictures,
                            folder->parked,   folder->parked_by_path, folder->parked_by_inode,
                            folder->archives, folder->held_orders};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        g_hash_table_unref(tables[i]);
    }
    g_sequence_free(folder->alarms);
    stagings_free(folder->stagings);
    shelves_free(folder->shelves);
    mounts_free(folder->mounts);
    close_fd(&folder->inotify);
    close_fd(&folder->inbox);
    config_unref(folder->config);
    g_free(folder);
}
