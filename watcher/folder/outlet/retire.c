/* Chooses where each source goes, records that, and then has it moved. */
#include "watcher/files/beneath.h"
#include "watcher/files/junk.h"
#include "watcher/files/names.h"
#include "watcher/folder/entry.h"
#include "watcher/folder/filing.h"
#include "watcher/folder/intake/intake.h"
#include "watcher/folder/outlet/outlet.h"
#include "watcher/folder/receipt.h"
#include "watcher/folder/trouble.h"

/* Sees to an entry whose record, which may be gone, is not ready to move. */
static void turn_back(Folder *folder, Entry *entry, const Record *record)
{
    if (record == NULL || record->state == RECORD_DONE) {
        receipt_discard(entry);
        entry_wake(folder, entry, 0);
        return;
    }
    bool was_cut_off = record->state == RECORD_UNPACKING && !archive_is_open(folder, record->id) &&
                       folder->chore_troubles[CHORE_RECOVER] == NULL;
    if (!was_cut_off) {
        trouble_release(folder, entry);
    }
    entry_join(entry, was_cut_off ? &folder->ready : &folder->blocked);
}

static Record *published_record(Folder *folder, Entry *entry, Fault *fault)
{
    g_autoptr(Record) record = records_get(folder->journal, entry->receipt->record);
    if (record != NULL && record->state == RECORD_PUBLISHED) {
        return database_is_well(folder->journal, fault) ? g_steal_pointer(&record) : NULL;
    }
    if (database_is_well(folder->journal, fault)) {
        turn_back(folder, entry, record);
    }
    return NULL;
}

void retire_unblock(Folder *folder)
{
    for (Entry *entry; (entry = entry_next(&folder->blocked));) {
        entry_wake(folder, entry, 0);
    }
}

static Record *first_record(Folder *folder, Entry *entry, Fault *fault)
{
    g_autoptr(Record) record = filing_record(folder, entry, fault);
    if (record == NULL) {
        return NULL;
    }
    if (entry->refusal != NULL) {
        record->outcome->verdict = *entry->refusal;
        departure_withdraw_reason(folder, record);
    } else if (sidecar_of_any(folder->pictures, entry->path) ||
               records_have_picture_for(folder->journal, entry->path, record->order)) {
        record->kind = KIND_SIDECAR;
    } else {
        entry->is_sidecar = false;
        entry_hold(folder, entry, HOLD_NONE);
        return NULL;
    }
    return g_steal_pointer(&record);
}

typedef struct {
    Shelf *shelf;
    const char *name;
    bool has_reason;
} Naming;

static char *name_of_copy(const Naming *naming, uint32_t copy)
{
    return name_numbered(naming->name, copy, naming->has_reason ? strlen(REASON_SUFFIX) : 0);
}

static bool copy_is_taken(uint32_t copy, void *context)
{
    const Naming *naming = context;
    g_autofree char *name = name_of_copy(naming, copy);
    g_autofree char *reason = g_strconcat(name, REASON_SUFFIX, NULL);
    return shelf_is_taken(naming->shelf, name) ||
           (naming->has_reason && shelf_is_taken(naming->shelf, reason));
}

static bool may_leave(Folder *folder, const Entry *entry, Fault *fault)
{
    if (entry->archive != NULL) {
        return true;
    }
    AUTO_CLOSE int directory = folder_open_parent(folder, entry->path);
    return (directory >= 0 && directory_is_writable(directory)) ||
           folder_fault(folder, entry->directory->path, fault);
}

static bool choose_destination(Folder *folder, Record *record, Fault *fault)
{
    bool is_refused = record_is_refusal(record);
    const char *root = is_refused ? folder->settings->quarantine : folder->settings->originals;
    g_autofree char *parent = path_parent(record->filed_as);
    Shelf *shelf = shelves_open(folder->shelves, root, parent, fault);
    if (shelf == NULL || !shelf_is_writable(shelf, fault)) {
        return false;
    }
    Naming naming = {shelf, path_name(record->filed_as), is_refused};
    g_autofree char *name = name_of_copy(&naming, name_free_copy(copy_is_taken, &naming));
    shelf_claim(shelf, name);
    g_free(record->root);
    g_free(record->destination);
    record->root = g_strdup(root);
    record->destination = path_join(shelf->path, name);
    return true;
}

static Record *prepare(Folder *folder, Entry *entry)
{
    g_auto(Fault) fault = {0};
    g_autoptr(Record) record = entry->receipt != NULL ? published_record(folder, entry, &fault)
                                                      : first_record(folder, entry, &fault);
    if (record != NULL && may_leave(folder, entry, &fault) &&
        choose_destination(folder, record, &fault)) {
        g_free(record->path);
        record->path = g_strdup(entry->path);
        record->stamp = entry->settle.stamp;
        record->state = RECORD_MOVING;
        return g_steal_pointer(&record);
    }
    if (fault.error != 0) {
        trouble_hold(folder, entry, &fault);
    }
    return NULL;
}

/* Whether it has gone. If not, its record needs mending. */
static bool move(Folder *folder, Entry *entry, Record *record)
{
    g_auto(Fault) fault = {0};
    if ((entry->archive != NULL || examine_is_unchanged(folder, entry)) &&
        departure_make(folder, record, entry, &fault)) {
        return true;
    }
    if (entry->archive == NULL) {
        receipt_issue(entry, record);
    }
    if (fault.error != 0) {
        trouble_hold(folder, entry, &fault);
    } else {
        entry_wake(folder, entry, 0);
    }
    return false;
}

static void move_all(Folder *folder, GPtrArray *entries, GPtrArray *records)
{
    g_autoptr(GPtrArray) gone = g_ptr_array_new();
    g_autoptr(GPtrArray) moved = g_ptr_array_new();
    for (guint i = 0; i < entries->len; i++) {
        if (move(folder, entries->pdata[i], records->pdata[i])) {
            g_ptr_array_add(gone, entries->pdata[i]);
            g_ptr_array_add(moved, records->pdata[i]);
        }
    }
    g_auto(Fault) fault = {0};
    if (!conclude(folder, moved, &fault) || moved->len < records->len) {
        recover(folder);
    }
    for (guint i = 0; i < gone->len; i++) {
        receipt_discard(gone->pdata[i]);
        entry_drop(folder, gone->pdata[i]);
    }
}

void retire(Folder *folder)
{
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    g_autoptr(GPtrArray) records = records_new();
    for (Entry *entry; entries->len < BATCH_SIZE && (entry = entry_next(&folder->leaving));) {
        Record *record = prepare(folder, entry);
        if (record != NULL) {
            g_ptr_array_add(entries, entry);
            g_ptr_array_add(records, record);
        }
    }
    if (entries->len == 0) {
        return;
    }
    g_auto(Fault) fault = {0};
    database_begin(folder->journal, OUTLASTS_POWER_CUT);
    for (guint i = 0; i < records->len; i++) {
        records_save(folder->journal, records->pdata[i]);
    }
    if (database_commit(folder->journal, &fault)) {
        move_all(folder, entries, records);
        return;
    }
    for (guint i = 0; i < entries->len; i++) {
        trouble_hold(folder, entries->pdata[i], &fault);
    }
}
