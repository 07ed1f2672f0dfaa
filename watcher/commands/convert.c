/* plainjpg convert: files, trees or a job list, converted now. */
#include "watcher/announce.h"
#include "watcher/batch/job_list.h"
#include "watcher/commands/commands.h"
#include "watcher/files/beneath.h"
#include "watcher/log.h"

#include <errno.h>
#include <poll.h>
#include <sys/stat.h>

enum { MOST_WORKERS = 256, TASKS_FOR_EACH_WORKER = 8, EXIT_BY_SIGNAL = 128 };

typedef struct {
    char *outbox, *jobs, *thumbnail, *print, *quality, *workers;
    gboolean json;
    GStrv paths;
} Options;

static void options_clear(Options *options)
{
    g_free(options->outbox);
    g_free(options->jobs);
    g_free(options->thumbnail);
    g_free(options->print);
    g_free(options->quality);
    g_free(options->workers);
    g_strfreev(options->paths);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

static bool read_options(char **argv, Options *options)
{
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options->outbox, "Where the JPEGs go", "DIR"},
        {"thumbnail", 0, 0, G_OPTION_ARG_STRING, &options->thumbnail,
         "Also make thumbnails this many pixels long, in DIR/thumbs", "PX"},
        {"print", 0, 0, G_OPTION_ARG_STRING, &options->print,
         "Make prints in place of full size: L, 2L, KG, A4, 4x6, 89x127mm...", "SIZE"},
        {"quality", 'q', 0, G_OPTION_ARG_STRING, &options->quality, "From 1 to 100 (92)", "N"},
        {"jobs", 0, 0, G_OPTION_ARG_FILENAME, &options->jobs,
         "Take jobs from JSON lines in place of PATHs; - is stdin", "FILE"},
        {"workers", 'j', 0, G_OPTION_ARG_STRING, &options->workers,
         "How many files at a time (one for each CPU)", "N"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &options->json, "Print a JSON line as each file ends",
         NULL},
        {0},
    };
    const Synopsis synopsis = {
        "PATH... -o DIR",
        "Converts files, zips and folder trees to plain JPEGs, leaving them untouched.\n"
        "A line of --jobs reads: {\"source\": PATH, \"outputs\": [{\"name\": PATH, \"print\": "
        "\"L\"}]}",
    };
    options->paths = parse_options(argv, synopsis, entries);
    return options->paths != NULL;
}

static int check_operands(const Options *options)
{
    if (options->jobs != NULL) {
        bool has_more = options->paths[0] || options->outbox || options->thumbnail ||
                        options->print || options->quality;
        return has_more ? usage_error("with --jobs, each line gives its own source and outputs")
                        : EXIT_DONE;
    }
    if (options->paths[0] == NULL || options->outbox == NULL || *options->outbox == '\0') {
        return usage_error(
            "give the files or folders to convert, and -o with a folder for the JPEGs");
    }
    for (char **path = options->paths; *path != NULL; path++) {
        if (stat(*path, &(struct stat){0}) != 0) {
            return usage_error("%s: %s", *path, g_strerror(errno));
        }
    }
    return EXIT_DONE;
}

static bool add_output(GArray *outputs, const char *name, const char *quality, const char *key,
                       const char *value, GError **error)
{
    const char *words[7] = {"name", name};
    size_t count = 2;
    if (quality != NULL) {
        words[count++] = "quality";
        words[count++] = quality;
    }
    words[count] = value != NULL ? key : NULL;
    words[count + 1] = value;
    return config_add_output(outputs, words, error);
}

static bool apply_options(const Options *options, Config *config, GError **error)
{
    guint64 workers = 0;
    if (options->workers != NULL &&
        !g_ascii_string_to_unsigned(options->workers, 10, 1, MOST_WORKERS, &workers, error)) {
        g_prefix_error(error, "-j: ");
        return false;
    }
    config->workers = (uint32_t)workers;
    GArray *outputs = ((FolderConfig *)config->folders->pdata[0])->treatment.outputs;
    g_array_set_size(outputs, 0);
    return add_output(outputs, "{dir}/{stem}.jpg", options->quality, "print", options->print,
                      error) &&
           (options->thumbnail == NULL ||
            add_output(outputs, "thumbs/{dir}/{stem}.jpg", NULL, "max", options->thumbnail, error));
}

/* Returns the signal that ended it early, or 0. */
static int run(Batch *batch, JobList *list, int signals)
{
    for (;;) {
        batch_turn(batch);
        if (batch_is_done(batch) && list->fd < 0) {
            return 0;
        }
        struct pollfd fds[] = {
            {signals, POLLIN, 0}, {list->fd, POLLIN, 0}, {batch->bell, POLLIN, 0}};
        poll(fds, G_N_ELEMENTS(fds), -1);
        if (fds[0].revents != 0) {
            return next_signal(signals);
        }
        if (fds[1].revents != 0) {
            job_list_read(list, batch);
        }
    }
}

static int convert_all(const Options *options, Config *config, JobList *list)
{
    g_auto(Fault) fault = {0};
    AUTO_CLOSE int signals = take_signals();
    g_autoptr(Workspace) workspace = workspace_new(NULL, &fault);
    if (workspace == NULL) {
        fault_log("no scratch space", &fault);
        return EXIT_REFUSED;
    }
    g_autoptr(Pool) pool = pool_new(workspace, config->workers, 1);
    pool_resize(pool, config->workers, pool_workers(pool) * TASKS_FOR_EACH_WORKER);
    g_autoptr(Batch) batch = batch_new(config, pool, options->outbox);
    bool is_whole = true;
    for (char **path = options->paths; *path != NULL; path++) {
        is_whole &= items_add_path(&batch->items, *path, options->paths[1] != NULL, options->outbox,
                                   config->folders->pdata[0]);
    }
    batch->progress.total = batch->items.length;

    int signal = run(batch, list, signals);
    progress_summarise(&batch->progress);
    if (signal != 0) {
        return EXIT_BY_SIGNAL + signal;
    }
    if (list->has_mistakes) {
        return EXIT_USAGE;
    }
    return is_whole && batch->progress.converted == batch->progress.total ? EXIT_DONE
                                                                          : EXIT_REFUSED;
}

int command_convert(char **argv)
{
    g_auto(Options) options = {0};
    if (!read_options(argv, &options) || check_operands(&options) != EXIT_DONE) {
        return EXIT_USAGE;
    }
    g_autoptr(Config) config = config_defaults();
    g_autoptr(GError) error = NULL;
    if (!apply_options(&options, config, &error)) {
        return usage_error("%s", error->message);
    }
    g_auto(JobList) list = {.fd = -1};
    if (options.jobs != NULL && !job_list_open(&list, options.jobs)) {
        return usage_error("%s: %s", options.jobs, g_strerror(errno));
    }
    /* A job list comes from a program, which waits for word of each job. */
    if (options.json || options.jobs != NULL) {
        announce_on_stdout();
    }
    return convert_all(&options, config, &list);
}
