/* The thread that works through the journal's queue for `on_done`. */
#include "watcher/folder/hooks.h"

#include "watcher/folder/run_command.h"
#include "watcher/journal/journal.h"
#include "watcher/lock.h"

#include <sys/eventfd.h>
#include <unistd.h>

struct Hooks {
    pthread_t thread;
    Database *journal;
    int interruption; /* an eventfd */
    pthread_mutex_t lock;
    pthread_cond_t changed;
    Config *config;
    const FolderConfig *settings;
    bool has_work, is_finishing, is_interrupted;
};

/* False once there will be no more. */
static bool await_work(Hooks *hooks)
{
    HOLD(&hooks->lock);
    while (!hooks->has_work && !hooks->is_finishing && !hooks->is_interrupted) {
        pthread_cond_wait(&hooks->changed, &hooks->lock);
    }
    bool has_work = hooks->has_work && !hooks->is_interrupted;
    hooks->has_work = false;
    return has_work;
}

/* NULL once interrupted. */
static Config *current_config(Hooks *hooks, const FolderConfig **settings)
{
    HOLD(&hooks->lock);
    *settings = hooks->settings;
    return hooks->is_interrupted ? NULL : config_ref(hooks->config);
}

static bool run_line(Hooks *hooks, const char *line)
{
    const FolderConfig *settings;
    g_autoptr(Config) config = current_config(hooks, &settings);
    if (config == NULL || settings->on_done[0] == NULL) {
        return config != NULL;
    }
    g_autofree char *directory = g_path_get_dirname(config->path);
    return run_command(&(Command){settings->on_done, directory, line, config->limits.time_us,
                                  hooks->interruption});
}

static void *work(void *data)
{
    Hooks *hooks = data;
    for (int64_t id = 0; await_work(hooks);) {
        for (bool goes_on = true; goes_on;) {
            g_auto(Fault) ignored = {0};
            g_autofree char *line = journal_next_hook(hooks->journal, &id);
            goes_on = line != NULL && run_line(hooks, line);
            if (goes_on) {
                database_begin(hooks->journal, OUTLASTS_CRASH);
                journal_remove_hook(hooks->journal, id);
                database_commit(hooks->journal, &ignored);
            }
            database_is_well(hooks->journal, &ignored);
        }
    }
    return NULL;
}

Hooks *hooks_new(const char *journal_path, Fault *fault)
{
    Database *journal = journal_open(journal_path, true, fault);
    if (journal == NULL) {
        return NULL;
    }
    Hooks *hooks = g_new(Hooks, 1);
    *hooks = (Hooks){.journal = journal,
                     .interruption = eventfd(0, EFD_CLOEXEC),
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .changed = PTHREAD_COND_INITIALIZER,
                     .has_work = true};
    return hooks;
}

void hooks_assign(Hooks *hooks, Config *config, const FolderConfig *settings)
{
    HOLD(&hooks->lock);
    if (hooks->config == NULL) {
        hooks->thread = thread_start(work, hooks);
    }
    g_clear_pointer(&hooks->config, config_unref);
    hooks->config = config_ref(config);
    hooks->settings = settings;
}

static void raise_flag(Hooks *hooks, bool *flag)
{
    HOLD(&hooks->lock);
    *flag = true;
    pthread_cond_signal(&hooks->changed);
}

void hooks_wake(Hooks *hooks)
{
    raise_flag(hooks, &hooks->has_work);
}

void hooks_finish(Hooks *hooks)
{
    raise_flag(hooks, &hooks->is_finishing);
    pthread_join(hooks->thread, NULL);
}

void hooks_interrupt(Hooks *hooks)
{
    raise_flag(hooks, &hooks->is_interrupted);
    eventfd_write(hooks->interruption, 1);
}

void hooks_free(Hooks *hooks)
{
    close(hooks->interruption);
    database_close(hooks->journal);
    g_clear_pointer(&hooks->config, config_unref);
    g_free(hooks);
}
