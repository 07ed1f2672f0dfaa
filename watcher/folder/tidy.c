/* The only code that ever deletes a source. */
#include "watcher/folder/tidy.h"

#include "watcher/files/beneath.h"
#include "watcher/journal/orders.h"
#include "watcher/log.h"
#include "watcher/report/files.h"

#include <fcntl.h>

#define JOURNAL_AGE (14 * G_TIME_SPAN_DAY)
enum { JOURNAL_FILES = 100000 };

static void remove_emptied_parents(int root, const char *path)
{
    g_autofree char *parent = path_parent(path);
    AUTO_CLOSE int above = *parent != '\0' ? open_parent_beneath(root, parent) : -1;
    if (above >= 0 && unlinkat(above, path_name(parent), AT_REMOVEDIR) == 0) {
        remove_emptied_parents(root, parent);
    }
}

/* Unless somebody has changed it, or put another file in its place. */
static bool delete_original(int root, const Record *record)
{
    AUTO_CLOSE int directory = open_parent_beneath(root, record->destination);
    const char *name = path_name(record->destination);
    Stamp stamp;
    if (directory < 0 || !stamp_take(directory, name, &stamp)) {
        return errno_is_absence();
    }
    bool is_ours = filesystem_same_file(filesystem_of(directory), &stamp, &record->stamp) &&
                   stamp_alike(&stamp, &record->stamp);
    if (is_ours && unlinkat(directory, name, 0) != 0) {
        return false;
    }
    if (is_ours) {
        log_line("deleted %s/%s: keep_originals has passed", record->root, record->destination);
        remove_emptied_parents(root, record->destination);
    }
    return true;
}

/* Whether there may be more to do. */
static bool delete_old_originals(Folder *folder, Fault *fault)
{
    const FolderConfig *settings = folder->settings;
    if (settings->keep_originals == TIME_FOREVER) {
        return false;
    }
    int64_t now = g_get_real_time();
    g_autoptr(GPtrArray) records =
        records_kept_before(folder->journal, settings->originals, now - settings->keep_originals);
    if (records->len == 0) {
        return false;
    }
    AUTO_CLOSE int root = mounts_open(folder->mounts, settings->originals, true);
    if (root < 0) {
        return fault_set(fault, settings->originals);
    }
    database_begin(folder->journal, OUTLASTS_CRASH);
    for (guint i = 0; i < records->len; i++) {
        Record *record = records->pdata[i];
        if (delete_original(root, record)) {
            record->kept_since = 0;
        } else {
            /* Its time starts again, so that it holds up no other. */
            g_auto(Fault) own = {0};
            g_autofree char *path = path_join(record->root, record->destination);
            fault_set(&own, path);
            fault_log("not deleted", &own);
            record->kept_since = now;
        }
        records_save(folder->journal, record);
    }
    return database_commit(folder->journal, fault);
}

static bool forget_old_records(Folder *folder, Fault *fault)
{
    Database *journal = folder->journal;
    const char *reports = folder->config->reports;
    int64_t before = g_get_real_time() - JOURNAL_AGE;
    g_autoptr(GPtrArray) records = records_stale(journal, before, JOURNAL_FILES,
                                                 folder->settings->keep_originals != TIME_FOREVER);
    database_begin(journal, OUTLASTS_CRASH);
    for (guint i = 0; i < records->len; i++) {
        const Record *record = records->pdata[i];
        reports_remove(folder->shelves, reports, record->outcome->thumbnail);
        records_delete(journal, record->id);
    }
    g_autoptr(GPtrArray) orders = orders_forget(journal, before);
    for (guint i = 0; i < orders->len; i++) {
        reports_remove(folder->shelves, reports, ((ClosedOrder *)orders->pdata[i])->sheet);
    }
    journal_forget_hooks(journal, before);
    return database_commit(journal, fault) && records->len > 0;
}

void tidy(Folder *folder)
{
    g_auto(Fault) fault = {0};
    folder->ended_since_tidying = 0;
    bool has_more = delete_old_originals(folder, &fault);
    has_more |= forget_old_records(folder, &fault);
    folder_end_chore(folder, CHORE_TIDY, &fault);
    folder_ask(folder, CHORE_TIDY,
               has_more ? 0
                        : CLAMP(folder->settings->keep_originals / 4, SECOND, G_TIME_SPAN_HOUR));
}
