/* Starts a keeper for each folder, and sees to them until they have all ended. */
#include "watcher/service/service.h"

#include "watcher/converter/confine.h"
#include "watcher/files/beneath.h"
#include "watcher/log.h"
#include "watcher/service/front_page.h"
#include "watcher/service/keeper.h"
#include "watcher/work/pool.h"

#include <poll.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <sys/stat.h>
#include <systemd/sd-daemon.h>

#define PAGE_SOONEST G_TIME_SPAN_SECOND
#define PAGE_LATEST G_TIME_SPAN_MINUTE

typedef struct {
    const ConfigSource *source;
    Config *config;
    Post post;
    Pool *pool;
    GPtrArray *keepers; /* in the config's order */
    FrontPage *page;
    bool is_ready, is_stopping;
} Service;

static bool all_have_reached(const Service *service, KeeperPhase phase)
{
    for (guint i = 0; i < service->keepers->len; i++) {
        if (keeper_phase(service->keepers->pdata[i]) < phase) {
            return false;
        }
    }
    return true;
}

static Keeper *find_keeper(const Service *service, const FolderConfig *settings)
{
    for (guint i = 0; i < service->keepers->len; i++) {
        if (keeper_serves(service->keepers->pdata[i], settings->inbox)) {
            return service->keepers->pdata[i];
        }
    }
    return NULL;
}

static void free_those_not_in(GPtrArray *keepers, GPtrArray *kept)
{
    for (guint i = 0; i < keepers->len; i++) {
        if (!g_ptr_array_find(kept, keepers->pdata[i], NULL)) {
            keeper_free(keepers->pdata[i]);
        }
    }
}

/* All of it, or none. */
static bool apply(Service *service, Config *config)
{
    g_autoptr(GPtrArray) wanted = g_ptr_array_new();
    for (guint i = 0; i < config->folders->len; i++) {
        const FolderConfig *settings = config->folders->pdata[i];
        Keeper *keeper =
            find_keeper(service, settings) ?: keeper_new(&service->post, settings->inbox);
        if (keeper == NULL) {
            free_those_not_in(wanted, service->keepers);
            return false;
        }
        g_ptr_array_add(wanted, keeper);
    }
    free_those_not_in(service->keepers, wanted);
    pool_resize(service->pool, config->workers, config->queue);
    for (guint i = 0; i < wanted->len; i++) {
        keeper_assign(wanted->pdata[i], config, config->folders->pdata[i]);
    }
    g_ptr_array_unref(service->keepers);
    service->keepers = g_steal_pointer(&wanted);
    g_clear_pointer(&service->config, config_unref);
    service->config = config_ref(config);
    g_clear_pointer(&service->page, front_page_free);
    service->page = front_page_new();
    service->is_ready = false;
    return true;
}

static void reload(Service *service)
{
    sd_notify(false, "RELOADING=1");
    g_autoptr(Config) config = config_source_load(service->source);
    if (config != NULL && !g_str_equal(config->state, service->post.state)) {
        log_line("the journal stays in %s until the next start", service->post.state);
    }
    if (config != NULL && apply(service, config)) {
        log_line("reloaded the config");
    } else {
        log_line("not reloaded: the old config stays in force");
        sd_notify(false, "READY=1");
    }
}

static void say_ready(Service *service)
{
    const GPtrArray *folders = service->config->folders;
    g_autoptr(GString) inboxes = g_string_new(NULL);
    for (guint i = 0; i < folders->len; i++) {
        g_string_append_printf(inboxes, "%s%s", i > 0 ? ", " : "",
                               ((FolderConfig *)folders->pdata[i])->inbox);
    }
    if (!service->post.is_once) {
        uint32_t workers = pool_workers(service->pool);
        log_line("watching %s with %u worker%s", inboxes->str, workers, workers == 1 ? "" : "s");
    }
    sd_notify(false, "READY=1");
    service->is_ready = true;
}

static void take_signal(Service *service, int signal)
{
    if (signal == SIGHUP && !service->is_stopping && !service->post.is_once) {
        reload(service);
    } else if (signal != SIGHUP) {
        sd_notify(false, "STOPPING=1");
        service->is_stopping = true;
        for (guint i = 0; i < service->keepers->len; i++) {
            keeper_stop(service->keepers->pdata[i]);
        }
    }
}

static void attend(Service *service, int signals)
{
    uint64_t watchdog = 0;
    int64_t longest_sleep =
        sd_watchdog_enabled(true, &watchdog) > 0 ? (int64_t)watchdog / 2 : PAGE_LATEST;
    int64_t written = INT64_MIN, page_due = 0;
    while (!all_have_reached(service, KEEPER_ENDED)) {
        int64_t now = g_get_monotonic_time();
        if (now >= page_due) {
            front_page_write(service->page, service->config, service->keepers, true);
            written = now;
            page_due = now + PAGE_LATEST;
        }
        if (!service->is_ready && all_have_reached(service, KEEPER_SERVING)) {
            front_page_write(service->page, service->config, service->keepers, true);
            say_ready(service);
        }
        if (watchdog != 0) {
            sd_notify(false, "WATCHDOG=1");
        }
        struct pollfd fds[] = {{signals, POLLIN, 0}, {service->post.bell, POLLIN, 0}};
        poll(fds, G_N_ELEMENTS(fds),
             (int)(MIN(page_due - now, longest_sleep) / G_TIME_SPAN_MILLISECOND) + 1);
        if (eventfd_read(service->post.bell, &(eventfd_t){0}) == 0) {
            page_due = MIN(page_due, written + PAGE_SOONEST);
        }
        for (int signal; (signal = next_signal(signals));) {
            take_signal(service, signal);
        }
    }
    front_page_write(service->page, service->config, service->keepers, false);
}

static int serve(Service *service, Config *config, int signals)
{
    if (!apply(service, config)) {
        return EXIT_USAGE;
    }
    if (!service->post.is_once || confine_landlock_abi() == 0) {
        g_autofree char *confinement = confine_description();
        log_line("%s", confinement);
    }
    attend(service, signals);
    bool went_well = true;
    for (guint i = 0; i < service->keepers->len; i++) {
        went_well &= keeper_went_well(service->keepers->pdata[i]);
        keeper_free(service->keepers->pdata[i]);
    }
    config_unref(service->config);
    front_page_free(service->page);
    return went_well || service->is_stopping ? EXIT_DONE : EXIT_REFUSED;
}

int service_run(const ConfigSource *source, Config *config, bool is_once)
{
    AUTO_CLOSE int signals = take_signals();
    g_auto(Fault) fault = {0};
    g_mkdir_with_parents(config->state, S_IRWXU);
    g_autoptr(Workspace) workspace = workspace_new(config->state, &fault);
    if (workspace == NULL) {
        fault_log("cannot use the state folder", &fault);
        return EXIT_USAGE;
    }
    g_autoptr(Pool) pool = pool_new(workspace, config->workers, config->queue);
    workspace_sweep(workspace);
    AUTO_CLOSE int bell = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);

    Service service = {source, .post = {config->state, pool_queue(pool), bell, is_once},
                       .pool = pool, .keepers = g_ptr_array_new()};
    int status = serve(&service, config, signals);
    g_ptr_array_unref(service.keepers);
    return status;
}
