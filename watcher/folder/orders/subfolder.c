/* Tells an order's folder from a standing one, and ends the order when all in it is done. */
#include "watcher/files/beneath.h"
#include "watcher/files/junk.h"
#include "watcher/files/names.h"
#include "watcher/folder/orders/orders.h"
#include "watcher/journal/orders.h"
#include "watcher/log.h"

#include <fcntl.h>

static int64_t monotonic(int64_t unix_time)
{
    return g_get_monotonic_time() - MAX(g_get_real_time() - unix_time, 0);
}

static void save(Folder *folder, const Subfolder *subfolder, int64_t order)
{
    subfolders_save(folder->journal, subfolder->directory->path, &subfolder->directory->stamp,
                    subfolder->kind == SUBFOLDER_STANDING, order);
}

static void let_order_go(Folder *folder, Subfolder *subfolder)
{
    order_release(folder, subfolder->order);
    subfolder->order = 0;
    g_clear_pointer(&subfolder->label, g_free);
}

static void make_standing(Folder *folder, Subfolder *subfolder)
{
    g_auto(Fault) ignored = {0};
    subfolder->kind = SUBFOLDER_STANDING;
    database_begin(folder->journal, OUTLASTS_CRASH);
    save(folder, subfolder, 0);
    database_commit(folder->journal, &ignored);
}

/* Removes directories and litter, and nothing else. */
static void remove_if_emptied(int parent, const Directory *directory)
{
    const char *name = path_name(directory->path);
    AUTO_CLOSE int fd = open_directory_beneath(parent, name);
    g_autoptr(DIR) listing = fd >= 0 ? list_directory(fd) : NULL;
    for (struct dirent *found; listing != NULL && (found = next_entry(listing));) {
        const Directory *child = g_hash_table_lookup(directory->children, found->d_name);
        if (child != NULL) {
            remove_if_emptied(fd, child);
        } else {
            junk_remove_litter(fd, found);
        }
    }
    unlinkat(parent, name, AT_REMOVEDIR);
}

static void plan_review(Folder *folder, Subfolder *subfolder)
{
    if (subfolder->files == 0 && subfolder_takes_orders(folder, subfolder)) {
        alarm_set(folder->alarms, &subfolder->review,
                  subfolder->stirred_at + folder->settings->orders);
    } else {
        alarm_cancel(&subfolder->review);
    }
}

static void review(Folder *folder, void *owner)
{
    Subfolder *subfolder = owner;
    if (subfolder->kind == SUBFOLDER_NEW) {
        make_standing(folder, subfolder);
        return;
    }
    if (folder_inbox(folder) < 0) {
        alarm_hasten(folder->alarms, &subfolder->review, folder->settings->orders + SECOND);
        return;
    }
    remove_if_emptied(folder->inbox, subfolder->directory);
    if (subfolder->order != 0 && name_exists(folder->inbox, subfolder->directory->path)) {
        log_line(
            "the folder of order %s stays in the inbox: it is not empty, or may not be removed",
            subfolder->label);
    }
    let_order_go(folder, subfolder);
    alarm_hasten(folder->alarms, &folder->root->poll, 0);
}

Subfolder *subfolder_new(Folder *folder, const Directory *directory)
{
    KnownSubfolder known = {0};
    Subfolder *subfolder = g_new(Subfolder, 1);
    *subfolder = (Subfolder){directory, .stirred_at = INT64_MIN, .first_arrival = INT64_MAX,
                             .review = {review, subfolder}};
    if (subfolders_find(folder->journal, directory->path, &directory->stamp, &known)) {
        subfolder->kind = SUBFOLDER_ORDER;
        subfolder->order = known.order;
        subfolder->label = known.label;
        subfolder->resumed_from = subfolder->stirred_at = monotonic(known.last_ended);
        order_hold(folder, known.order);
    }
    if (known.is_standing) {
        make_standing(folder, subfolder);
    }
    return subfolder;
}

void subfolder_drop(Folder *folder, Subfolder *subfolder)
{
    /* A standing one may be back under another name, and its time of birth will tell. */
    bool is_remembered = subfolder->kind == SUBFOLDER_STANDING &&
                         (subfolder->directory->stamp.born != 0 || folder->inbox < 0);
    if (!folder->is_ending && !is_remembered) {
        g_auto(Fault) ignored = {0};
        database_begin(folder->journal, OUTLASTS_CRASH);
        subfolders_delete(folder->journal, subfolder->directory->path);
        database_commit(folder->journal, &ignored);
    }
    let_order_go(folder, subfolder);
    alarm_cancel(&subfolder->review);
    g_free(subfolder);
}

void subfolder_stir(Folder *folder, Subfolder *subfolder, int64_t time)
{
    if (subfolder != NULL) {
        subfolder->stirred_at = MAX(subfolder->stirred_at, time);
        plan_review(folder, subfolder);
    }
}

void subfolder_add_directory(Folder *folder, const Directory *directory)
{
    Subfolder *subfolder = directory->subfolder;
    int64_t now = g_get_monotonic_time();
    if (directory->filesystem != FILESYSTEM_REMOTE) {
        subfolder_stir(folder, subfolder, monotonic(directory->stamp.changed / 1000));
    } else if (folder->was_ever_scanned || subfolder->kind == SUBFOLDER_NEW) {
        subfolder_stir(folder, subfolder, now);
    }
}

void subfolder_count(Folder *folder, Subfolder *subfolder, int files)
{
    if (subfolder != NULL) {
        subfolder->files += (size_t)files;
        subfolder->kind = subfolder->kind == SUBFOLDER_NEW ? SUBFOLDER_ORDER : subfolder->kind;
        plan_review(folder, subfolder);
    }
}

void subfolder_note_arrival(Folder *folder, Subfolder *subfolder, const Settle *settle)
{
    if (subfolder != NULL) {
        subfolder->first_arrival = MIN(subfolder->first_arrival, settle->changed_at);
        subfolder_stir(folder, subfolder, settle->still_since);
    }
}

bool subfolder_takes_orders(const Folder *folder, const Subfolder *subfolder)
{
    return subfolder->kind != SUBFOLDER_STANDING && folder->settings->orders != TIME_FOREVER;
}

bool subfolder_open_order(Folder *folder, Subfolder *subfolder, Fault *fault)
{
    if (subfolder->order != 0 || !subfolder_takes_orders(folder, subfolder)) {
        return true;
    }
    g_autofree char *decoded = folder_decode(folder, subfolder->directory->path);
    g_autofree char *name = name_clean(decoded);
    g_autofree char *label = NULL;
    database_begin(folder->journal, OUTLASTS_POWER_CUT);
    int64_t order = order_open(folder, name, &label);
    save(folder, subfolder, order);
    if (!database_commit(folder->journal, fault)) {
        label_release(folder, label);
        return false;
    }
    subfolder->order = order;
    subfolder->label = g_steal_pointer(&label);
    order_hold(folder, order);
    return true;
}

static void resume(Folder *folder, Subfolder *subfolder)
{
    int64_t stillness = folder->settings->orders;
    bool is_start = !folder->was_ever_scanned;
    if (is_start && subfolder->kind == SUBFOLDER_NEW) {
        make_standing(folder, subfolder);
    }
    /* With nobody watching, the next customer's files came into the last one's folder. */
    bool was_overtaken = is_start && subfolder->first_arrival != INT64_MAX &&
                         subfolder->first_arrival - subfolder->resumed_from > stillness;
    if (stillness == TIME_FOREVER || was_overtaken) {
        let_order_go(folder, subfolder);
    }
    plan_review(folder, subfolder);
}

void subfolders_resume(Folder *folder)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, folder->root->children);
    for (Directory *directory; g_hash_table_iter_next(&each, NULL, (void **)&directory);) {
        if (directory->subfolder != NULL) {
            resume(folder, directory->subfolder);
        }
    }
    g_auto(Fault) ignored = {0};
    g_auto(GStrv) names = subfolders_names(folder->journal);
    database_begin(folder->journal, OUTLASTS_CRASH);
    for (char **name = names; *name != NULL; name++) {
        if (!g_hash_table_contains(folder->root->children, *name)) {
            subfolders_delete(folder->journal, *name);
        }
    }
    database_commit(folder->journal, &ignored);
    folder_ask(folder, CHORE_CLOSE_ORDERS, 0);
}
