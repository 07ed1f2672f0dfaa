/* The files of one move: the source, and the reason that goes beside a refused one. */
#include "watcher/files/beneath.h"
#include "watcher/files/handover.h"
#include "watcher/files/junk.h"
#include "watcher/files/move.h"
#include "watcher/folder/outlet/outlet.h"
#include "watcher/words/words.h"

#include <errno.h>
#include <inttypes.h>

typedef struct {
    Shelf *shelf;
    Handover handover;
    char *hidden, *draft, *reason;
} Departure;

static void departure_clear(Departure *departure)
{
    close_fd(&departure->handover.from_directory);
    g_free(departure->hidden);
    g_free(departure->draft);
    g_free(departure->reason);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Departure, departure_clear)

static bool begin(Folder *folder, const Record *record, Departure *departure, Fault *fault)
{
    g_autofree char *parent = path_parent(record->destination);
    const char *name = path_name(record->destination);
    Shelf *shelf = shelves_open(folder->shelves, record->root, parent, fault);
    char *hidden = g_strdup_printf(OWN_PREFIX "%s.%" PRId64, folder->key, record->id);
    *departure = (Departure){
        shelf,
        {-1, shelf != NULL ? shelf->fd : -1, path_name(record->path), name, hidden, &record->stamp},
        hidden,
        g_strconcat(hidden, ".reason", NULL),
        g_strconcat(name, REASON_SUFFIX, NULL),
    };
    if (shelf == NULL || record->zip != 0) {
        return shelf != NULL;
    }
    departure->handover.from_directory = folder_open_parent(folder, record->path);
    return departure->handover.from_directory >= 0 || errno_is_absence() ||
           folder_fault(folder, record->path, fault);
}

/* Written before the source moves, so that a full disk leaves no refusal without its reason. */
static bool draft_reason(const Folder *folder, const Record *record, const Departure *departure,
                         Fault *fault)
{
    if (!record_is_refusal(record)) {
        return true;
    }
    g_autoptr(GBytes) text = reason_file_text(folder->config->language, record->outcome);
    return write_draft(departure->shelf->fd, departure->draft, g_bytes_get_data(text, NULL),
                       g_bytes_get_size(text), true) ||
           fault_set(fault, departure->shelf->full_path);
}

static bool finish(Record *record, const Departure *departure, Fault *fault)
{
    Shelf *shelf = departure->shelf;
    shelf_filled(shelf, departure->handover.to);
    bool is_there = stamp_take(shelf->fd, departure->handover.to, &record->stamp);
    if (!record_is_refusal(record)) {
        record->kept_since = is_there ? g_get_real_time() : 0;
    } else if (!move_own_file(shelf->fd, departure->draft, shelf->fd, departure->reason)) {
        if (errno != ENOENT && errno != EEXIST) {
            return fault_set(fault, shelf->full_path);
        }
        unlinkat(shelf->fd, departure->draft, 0);
    }
    return true;
}

/* One that could not even be unpacked has its reason alone. */
static bool copy_member(const Entry *entry, const Departure *departure)
{
    const Task *zip = entry->archive->task;
    if (g_array_index(zip->unpacked, Unpacked, entry->member).refusal != NULL) {
        return true;
    }
    g_autofree char *spool = members_spool(zip);
    g_autofree char *name = g_strdup_printf("%u", entry->member);
    AUTO_CLOSE int directory = open_root(spool);
    AUTO_CLOSE int member = directory < 0 ? -1 : open_file_beneath(directory, name);
    return member >= 0 &&
           copy_into_place(member, departure->shelf->fd, departure->hidden, departure->handover.to);
}

static bool blame(Folder *folder, const Record *record, const Departure *departure, Fault *fault)
{
    bool is_denied = record->zip == 0 && (errno == EACCES || errno == EPERM || errno == EBUSY);
    return is_denied ? folder_fault(folder, record->path, fault)
                     : fault_set(fault, departure->shelf->full_path);
}

bool departure_make(Folder *folder, Record *record, const Entry *entry, Fault *fault)
{
    g_auto(Departure) departure;
    if (!begin(folder, record, &departure, fault) ||
        !draft_reason(folder, record, &departure, fault)) {
        return false;
    }
    if (record->zip != 0 ? copy_member(entry, &departure) : handover_make(&departure.handover)) {
        return finish(record, &departure, fault);
    }
    bool was_overtaken =
        errno == ECANCELED || errno == EEXIST || (record->zip == 0 && errno_is_absence());
    return !was_overtaken && blame(folder, record, &departure, fault);
}

bool departure_mend(Folder *folder, Record *record, bool *is_finished, Fault *fault)
{
    g_auto(Departure) departure;
    if (!begin(folder, record, &departure, fault)) {
        return false;
    }
    int shelf = departure.shelf->fd;
    bool is_back;
    if (!handover_mend(&departure.handover, &is_back)) {
        return blame(folder, record, &departure, fault);
    }
    *is_finished = !is_back || (record->zip != 0 && name_exists(shelf, departure.reason));
    if (!*is_finished) {
        unlinkat(shelf, departure.draft, 0);
    }
    return !*is_finished || finish(record, &departure, fault);
}

void departure_withdraw_reason(Folder *folder, const Record *record)
{
    g_autoptr(GPtrArray) refusals = records_refused_of_size(folder->journal, record->stamp.size);
    for (guint i = 0; record->zip == 0 && i < refusals->len; i++) {
        const Record *refusal = refusals->pdata[i];
        const char *name = path_name(refusal->destination);
        g_autofree char *parent = path_parent(refusal->destination);
        bool is_it = stamp_same_file(&refusal->stamp, &record->stamp) ||
                     g_str_equal(name, path_name(record->path));
        Shelf *shelf = is_it ? shelves_find(folder->shelves, refusal->root, parent) : NULL;
        if (shelf != NULL && !name_exists(shelf->fd, name)) {
            g_autofree char *reason = g_strconcat(name, REASON_SUFFIX, NULL);
            unlinkat(shelf->fd, reason, 0);
        }
    }
}
