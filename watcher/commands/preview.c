/* Has a confined converter identify each file, and works out its rule and its outputs' names. */
#include "watcher/commands/preview.h"

#include "config/layout.h"
#include "watcher/commands/commands.h"
#include "watcher/files/beneath.h"
#include "watcher/files/junk.h"
#include "watcher/files/names.h"
#include "watcher/words/words.h"
#include "watcher/work/pool.h"
#include "watcher/work/task.h"

#include <sys/eventfd.h>

static Task *identify(const Pool *pool, Config *config, const char *path)
{
    const FolderConfig *folder = config->folders->pdata[0];
    Task *task = task_new(config, &folder->treatment, NULL, path);
    task->recipe.output_count = 0;
    AUTO_CLOSE int bell = eventfd(0, EFD_CLOEXEC);
    Lane *lane = lane_new(pool_queue(pool), bell);
    lane_push(lane, task, false);
    eventfd_read(bell, &(eventfd_t){0});
    lane_collect(lane);
    lane_free(lane);
    return task;
}

static void show_output(const Output *output, const char *outbox, const char *name)
{
    g_autofree char *clean = name_clean(name);
    g_autofree char *date = name_today();
    g_auto(NameParts) parts = name_split(clean);
    g_autofree char *target =
        name_expand(output->name, (NameFields){parts.dir, parts.stem, parts.ext, date, 1, 1, 1}, 0);
    const OutputSpec *spec = &output->spec;
    g_autoptr(GString) size = g_string_new("full size");
    if (spec->paper.width > 0) {
        g_string_printf(size, "a %gx%g mm print at %u dpi, %s", spec->paper.width,
                        spec->paper.height, spec->dpi,
                        spec->fit == FIT_PAD ? "padded" : "cropped to fill");
    } else if (spec->max > 0) {
        g_string_printf(size, "at most %u px", spec->max);
    }
    print_escaped("    %s/%s: %s, quality %u", outbox, target, size->str, spec->quality);
}

static void show_treatment(const FolderConfig *folder, const char *path_in_inbox, bool is_zip)
{
    g_autofree char *decoded = name_decode(path_in_inbox, folder->filename_encoding);
    if (junk_is_ignored(folder, decoded, false)) {
        print_escaped("  as %s in %s: ignored", decoded, folder->inbox);
        return;
    }
    g_autofree char *stem = name_without_extension(decoded);
    g_autofree char *name = is_zip ? path_join(stem, "MEMBER") : g_strdup(decoded);
    const Treatment *treatment = config_treatment(folder, name);
    print_escaped("  as %s in %s: %s%s", name, folder->inbox,
                  treatment->match != NULL ? "rule " : "no rule matches", treatment->match ?: "");
    for (guint i = 0; i < treatment->outputs->len; i++) {
        show_output(&g_array_index(treatment->outputs, Output, i), folder->outbox, name);
    }
}

/* One that lies in no inbox is shown for each, as if it were copied there. */
static void show_treatments(const Config *config, const char *path, bool is_zip)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *real = layout_real_path(absolute);
    for (guint i = 0; i < config->folders->len; i++) {
        const FolderConfig *folder = config->folders->pdata[i];
        g_autofree char *inbox = layout_real_path(folder->inbox);
        if (g_str_has_prefix(real, inbox) && real[strlen(inbox)] == '/') {
            show_treatment(folder, real + strlen(inbox) + 1, is_zip);
            return;
        }
    }
    bool keeps_folders = !g_path_is_absolute(path) && *path != '.';
    for (guint i = 0; i < config->folders->len; i++) {
        show_treatment(config->folders->pdata[i], keeps_folders ? path : path_name(absolute),
                       is_zip);
    }
}

static bool show(const Pool *pool, Config *config, const char *path)
{
    g_autoptr(Task) task = identify(pool, config, path);
    const Verdict *verdict = &task->verdict;
    if (task->end == TASK_FAULT) {
        g_autofree char *text = fault_text(&task->fault);
        print_escaped("%s", text);
    } else if (verdict->cause != CAUSE_NONE) {
        print_escaped("%s: would be refused: %s: %s", path, cause_code(verdict->cause),
                      words_problem(config->language, verdict->cause));
        return false;
    } else {
        print_escaped("%s: %s", path, verdict->format);
    }
    show_treatments(config, path, (verdict->traits & TRAIT_ARCHIVE) != 0);
    return task->end != TASK_FAULT;
}

bool preview(Config *config, GStrv paths)
{
    g_auto(Fault) fault = {0};
    g_autoptr(Workspace) workspace = workspace_new(NULL, &fault);
    if (workspace == NULL) {
        fault_log("no scratch space", &fault);
        return false;
    }
    g_autoptr(Pool) pool = pool_new(workspace, 1, 1);
    bool is_good = true;
    for (char **path = paths; *path != NULL; path++) {
        is_good &= show(pool, config, *path);
    }
    return is_good;
}
