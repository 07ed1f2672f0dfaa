/* Runs a folder's turns, and carries word between it and the main thread. */
#include "watcher/service/keeper.h"

#include "watcher/files/beneath.h"
#include "watcher/folder/folder.h"
#include "watcher/folder/snapshot.h"
#include "watcher/folder/trouble.h"
#include "watcher/lock.h"
#include "watcher/log.h"
#include "watcher/service/inbox_lock.h"

#include <errno.h>
#include <poll.h>
#include <sys/eventfd.h>

#define SNAPSHOT_INTERVAL (200 * MILLISECOND)

/* A turn's commits and syncs cost as much as converting a small file, so a backlog shares them. */
#define GATHERING_TIME (25 * MILLISECOND)

/* A snapshot walks every entry, so with very many it is taken less often. */
enum { MICROSECONDS_FOR_EACH_ENTRY = 20 };

struct Keeper {
    Post post;
    char *key;
    InboxLock inbox_lock;
    Database *journal, *reader;
    Hooks *hooks;
    int bell;
    pthread_t thread;

    pthread_mutex_t lock; /* guards the rest */
    Config *config;       /* NULL until the thread is started */
    const FolderConfig *settings;
    bool must_stop, went_well;
    KeeperPhase phase;
    FolderStatus *status;
};

static void tell(Keeper *keeper, Folder *folder, KeeperPhase phase)
{
    g_autoptr(FolderStatus) status = snapshot_take(folder);
    g_auto(Fault) ignored = {0};
    database_begin(folder->journal, OUTLASTS_CRASH);
    journal_save_status(folder->journal, status);
    database_commit(folder->journal, &ignored);
    folder->has_news = false;

    HOLD(&keeper->lock);
    folder_status_free(keeper->status);
    keeper->status = g_steal_pointer(&status);
    keeper->phase = phase;
    keeper->went_well = !folder->has_refused && trouble_oldest(folder) == NULL;
    eventfd_write(keeper->post.bell, 1);
}

static Config *wanted_config(Keeper *keeper, const FolderConfig **settings, bool *must_stop)
{
    HOLD(&keeper->lock);
    *settings = keeper->settings;
    *must_stop = keeper->must_stop;
    return config_ref(keeper->config);
}

static void take_word(Keeper *keeper, Folder *folder)
{
    eventfd_read(keeper->bell, &(eventfd_t){0});
    const FolderConfig *settings;
    bool must_stop;
    g_autoptr(Config) config = wanted_config(keeper, &settings, &must_stop);
    if (must_stop && !folder->is_ending) {
        folder_wind_down(folder);
    } else if (!must_stop && config != folder->config) {
        folder_reconfigure(folder, config, settings);
    }
}

static void run(Keeper *keeper, Folder *folder)
{
    int64_t next_snapshot = 0;
    for (;;) {
        take_word(keeper, folder);
        folder_turn(folder);
        if (folder->is_ending ? lane_held(folder->lane) == 0
                              : folder->is_once && folder_is_done(folder)) {
            return;
        }
        if (folder_is_gathering(folder)) {
            g_usleep(GATHERING_TIME);
        }
        int64_t now = g_get_monotonic_time();
        if (folder->has_news && now >= next_snapshot) {
            tell(keeper, folder, KEEPER_SERVING);
            next_snapshot = now + MAX(SNAPSHOT_INTERVAL, (int64_t)folder->entries.length *
                                                             MICROSECONDS_FOR_EACH_ENTRY);
        }
        /* As unsigned, poll()'s "for ever" is the longest. */
        unsigned timeout = (unsigned)folder_timeout(folder);
        if (folder->has_news) {
            timeout = MIN(timeout, (unsigned)((next_snapshot - now) / MILLISECOND) + 1);
        }
        struct pollfd fds[] = {{keeper->bell, POLLIN, 0}, {folder->inotify, POLLIN, 0}};
        poll(fds, folder->is_ending ? 1 : 2, (int)timeout);
    }
}

static void *serve(void *data)
{
    Keeper *keeper = data;
    FolderParts parts = {.key = keeper->key,
                         .journal = keeper->journal,
                         .hooks = keeper->hooks,
                         .lane = lane_new(keeper->post.queue, keeper->bell),
                         .is_once = keeper->post.is_once};
    g_autoptr(Config) config = wanted_config(keeper, &parts.settings, &(bool){false});
    parts.config = config;
    Folder *folder = folder_new(&parts);
    tell(keeper, folder, KEEPER_SERVING);
    run(keeper, folder);
    hooks_finish(keeper->hooks);
    tell(keeper, folder, KEEPER_ENDED);
    folder_wind_down(folder);
    folder_free(folder);
    lane_free(parts.lane);
    return NULL;
}

Keeper *keeper_new(const Post *post, const char *inbox)
{
    Keeper *keeper = g_new(Keeper, 1);
    *keeper = (Keeper){*post, journal_key(inbox), .bell = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC),
                       .lock = PTHREAD_MUTEX_INITIALIZER, .status = folder_status_new(inbox)};
    g_autofree char *path = journal_path(post->state, keeper->key);
    g_auto(Fault) fault = {0};
    if (inbox_lock_take(&keeper->inbox_lock, post->state, keeper->key, &fault) &&
        (keeper->journal = journal_open(path, true, &fault)) &&
        (keeper->reader = journal_open(path, false, &fault)) &&
        (keeper->hooks = hooks_new(path, &fault))) {
        return keeper;
    }
    if (fault.error == EADDRINUSE) {
        log_line("another plainjpg already serves %s", inbox);
    } else {
        fault_log("cannot keep a journal", &fault);
    }
    keeper_free(keeper);
    return NULL;
}

void keeper_free(Keeper *keeper)
{
    if (keeper->config != NULL) {
        keeper_stop(keeper);
        pthread_join(keeper->thread, NULL);
        config_unref(keeper->config);
    }
    g_clear_pointer(&keeper->hooks, hooks_free);
    g_clear_pointer(&keeper->reader, database_close);
    g_clear_pointer(&keeper->journal, database_close);
    inbox_lock_release(&keeper->inbox_lock);
    close_fd(&keeper->bell);
    folder_status_free(keeper->status);
    g_free(keeper->key);
    g_free(keeper);
}

bool keeper_serves(const Keeper *keeper, const char *inbox)
{
    g_autofree char *key = journal_key(inbox);
    return g_str_equal(key, keeper->key);
}

void keeper_assign(Keeper *keeper, Config *config, const FolderConfig *settings)
{
    hooks_assign(keeper->hooks, config, settings);
    HOLD(&keeper->lock);
    if (keeper->config == NULL) {
        keeper->thread = thread_start(serve, keeper);
    }
    g_clear_pointer(&keeper->config, config_unref);
    keeper->config = config_ref(config);
    keeper->settings = settings;
    eventfd_write(keeper->bell, 1);
}

void keeper_stop(Keeper *keeper)
{
    hooks_interrupt(keeper->hooks);
    HOLD(&keeper->lock);
    keeper->must_stop = true;
    eventfd_write(keeper->bell, 1);
}

KeeperPhase keeper_phase(Keeper *keeper)
{
    HOLD(&keeper->lock);
    return keeper->phase;
}

FolderStatus *keeper_status(Keeper *keeper)
{
    HOLD(&keeper->lock);
    return folder_status_copy(keeper->status);
}

Database *keeper_journal(const Keeper *keeper)
{
    return keeper->reader;
}

bool keeper_went_well(Keeper *keeper)
{
    HOLD(&keeper->lock);
    return keeper->went_well;
}
