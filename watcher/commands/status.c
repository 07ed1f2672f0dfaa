/* plainjpg status: reads each folder's journal, and changes nothing. */
#include "watcher/announce.h"
#include "watcher/commands/commands.h"
#include "watcher/journal/journal.h"
#include "watcher/service/backlog.h"
#include "watcher/service/inbox_lock.h"
#include "watcher/words/labels.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

#define SERVICE_CONFIG "/etc/plainjpg/" CONFIG_FILE_NAME

/* NULL, having said why not. */
static FolderStatus *read_status(const char *state, const FolderConfig *settings, bool *is_served)
{
    g_autofree char *key = journal_key(settings->inbox);
    g_autofree char *path = journal_path(state, key);
    g_autoptr(FolderStatus) status = folder_status_new(settings->inbox);
    g_auto(Fault) fault = {0};
    bool has_run = access(path, F_OK) == 0 || errno != ENOENT;
    g_autoptr(Database) journal = has_run ? journal_open(path, false, &fault) : NULL;
    *is_served = journal != NULL && inbox_is_served(state, key);
    if (*is_served) {
        journal_load_status(journal, status);
    } else if (fault.error == 0) {
        status->waiting = backlog_count(settings, journal);
    }
    if (journal != NULL) {
        journal_load_counts(journal, status);
        database_is_well(journal, &fault);
    }
    if (fault.error != 0) {
        fault_log("cannot read the journal", &fault);
        return NULL;
    }
    return g_steal_pointer(&status);
}

static void print_text(const FolderStatus *status, bool is_served, Language language)
{
    print_escaped("%s: %s", status->inbox, is_served ? "being watched" : "no watcher is running");
    print_escaped("  waiting %" PRIu64 ", working %" PRIu64 ", done %" PRIu64 ", failed %" PRIu64,
                  status->waiting, status->working, status->done, status->failed);
    if (status->fault.error != 0) {
        g_autofree char *fault = fault_text(&status->fault);
        print_escaped("  fault: %s", fault);
    }
    for (guint i = 0; i < status->waiting_files->len; i++) {
        const WaitingFile *file = &g_array_index(status->waiting_files, WaitingFile, i);
        print_escaped("  %s: %s", file->name, words_waiting(language, file->why));
    }
    if (is_served && status->waiting > status->waiting_files->len) {
        print_escaped("  %s: %" PRIu64, words_label(language, LABEL_MORE_WAITING),
                      status->waiting - status->waiting_files->len);
    }
}

static JsonObject *as_json(const FolderStatus *status, bool is_served)
{
    JsonArray *files = json_array_new();
    for (guint i = 0; i < status->waiting_files->len; i++) {
        const WaitingFile *file = &g_array_index(status->waiting_files, WaitingFile, i);
        JsonObject *item = json_object_new();
        json_object_set_string_member(item, "name", file->name);
        json_object_set_string_member(item, "why", wait_reason_name(file->why));
        json_array_add_object_element(files, item);
    }
    g_autofree char *fault = status->fault.error != 0 ? fault_text(&status->fault) : NULL;
    JsonObject *object = json_object_new();
    json_object_set_string_member(object, "inbox", status->inbox);
    json_object_set_boolean_member(object, "running", is_served);
    json_object_set_int_member(object, "waiting", (gint64)status->waiting);
    json_object_set_int_member(object, "working", (gint64)status->working);
    json_object_set_int_member(object, "done", (gint64)status->done);
    json_object_set_int_member(object, "failed", (gint64)status->failed);
    json_object_set_string_member(object, "fault", fault);
    json_object_set_array_member(object, "waiting_files", files);
    return object;
}

static void guess_source(ConfigSource *source)
{
    if (access(CONFIG_FILE_NAME, F_OK) == 0 || access("inbox", F_OK) == 0) {
        source->directory = g_strdup(".");
    } else if (access(SERVICE_CONFIG, F_OK) == 0) {
        source->file = g_strdup(SERVICE_CONFIG);
    }
}

int command_status(char **argv)
{
    g_auto(ConfigSource) source = {0};
    gboolean json = false;
    const GOptionEntry options[] = {
        CONFIG_OPTION(source),
        {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print one line of JSON", NULL},
        {0},
    };
    const Synopsis synopsis = {
        "[DIR | -c FILE]",
        "Shows what is waiting, working, done and failed in each folder.\n"
        "With neither, it is this folder's if it is a hot folder, or else the service's."};
    g_auto(GStrv) operands = parse_options(argv, synopsis, options);
    if (operands != NULL && operands[0] == NULL && source.file == NULL) {
        guess_source(&source);
    }
    g_autoptr(Config) config = config_source_open(&source, operands);
    if (config == NULL) {
        return EXIT_USAGE;
    }
    if (source.directory != NULL && access(source.directory, F_OK) != 0) {
        return usage_error("%s: %s", source.directory, g_strerror(errno));
    }
    g_autoptr(JsonObject) answer = json_object_new();
    JsonArray *folders = json_array_new();
    json_object_set_array_member(answer, "folders", folders);
    for (guint i = 0; i < config->folders->len; i++) {
        bool is_served;
        g_autoptr(FolderStatus) status =
            read_status(config->state, config->folders->pdata[i], &is_served);
        if (status == NULL) {
            return EXIT_REFUSED;
        }
        if (json) {
            json_array_add_object_element(folders, as_json(status, is_served));
        } else {
            print_text(status, is_served, config->language);
        }
    }
    if (json) {
        print_json(answer);
    }
    return EXIT_DONE;
}
