/* Names, writes and removes pages and thumbnails. */
#include "watcher/report/files.h"

#include "watcher/files/beneath.h"
#include "watcher/files/junk.h"
#include "watcher/files/move.h"
#include "watcher/files/names.h"

#include <inttypes.h>
#include <stdio.h>

#define THUMBNAILS "thumbs"

enum { SMALLEST_SIDE = 200, THUMBNAIL_SIDE = 320, LARGEST_SIDE = 400, THUMBNAIL_QUALITY = 80 };

bool reports_write(Shelves *shelves, const char *reports, const char *name, const GString *html,
                   Fault *fault)
{
    Shelf *shelf = shelves_open(shelves, reports, "", fault);
    g_autofree char *draft = g_strdup_printf(OWN_PREFIX "%" PRIx64, name_key(name));
    return shelf != NULL && ((write_draft(shelf->fd, draft, html->str, html->len, false) &&
                              renameat(shelf->fd, draft, shelf->fd, name) == 0) ||
                             fault_set(fault, reports));
}

void reports_remove(Shelves *shelves, const char *reports, const char *path)
{
    g_autofree char *parent = path != NULL ? path_parent(path) : NULL;
    const Shelf *shelf =
        reports != NULL && path != NULL ? shelves_find(shelves, reports, parent) : NULL;
    if (shelf != NULL) {
        unlinkat(shelf->fd, path_name(path), 0);
    }
}

char *reports_sheet_name(const char *label, const char *key, int64_t id)
{
    g_autofree char *start = g_utf8_substring(label, 0, MIN(g_utf8_strlen(label, -1), 40));
    return g_strdup_printf("order-%s-%.4s%" PRId64 ".html", start, key, id);
}

/* The count of outputs, if none will serve. */
static uint32_t thumbnail_output(const Recipe *recipe)
{
    uint32_t output = 0;
    while (output < recipe->output_count && (recipe->outputs[output].max < SMALLEST_SIDE ||
                                             recipe->outputs[output].max > LARGEST_SIDE)) {
        output++;
    }
    return output;
}

void reports_want_thumbnail(Recipe *recipe)
{
    if (thumbnail_output(recipe) == recipe->output_count) {
        recipe->outputs[recipe->output_count++] = (OutputSpec){
            .quality = THUMBNAIL_QUALITY, .max = THUMBNAIL_SIDE, .first_page_only = true};
    }
}

char *reports_thumbnail_name(const Task *task, const char *key)
{
    return task->config->reports != NULL
               ? g_strdup_printf(THUMBNAILS "/%.8s%" PRIx64 ".jpg", key, task->id)
               : NULL;
}

void reports_keep_thumbnail(Shelves *shelves, const Task *task, const char *path)
{
    if (path == NULL) {
        return;
    }
    g_auto(Fault) ignored = {0};
    StagedFile file = {.output = thumbnail_output(&task->recipe)};
    g_autofree char *staged = task_staged_name(task, &file);
    const Shelf *shelf = shelves_open(shelves, task->config->reports, THUMBNAILS, &ignored);
    AUTO_CLOSE int source = open_file_beneath(task->staging[file.output]->fd, staged);
    if (shelf != NULL && source >= 0) {
        copy_draft(source, shelf->fd, path_name(path), false);
    }
}
