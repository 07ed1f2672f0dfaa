/* Issues, parks, finds and voids receipts. */
#include "watcher/folder/receipt.h"

#include "watcher/folder/intake/intake.h"
#include "watcher/folder/orders/orders.h"

#define PARKING_TIME (60 * SECOND)

static void receipt_free(Receipt *receipt)
{
    g_free(receipt->path);
    g_free(receipt);
}

static void remove_if_own(GHashTable *table, const void *key, const Receipt *receipt)
{
    if (g_hash_table_lookup(table, key) == receipt) {
        g_hash_table_remove(table, key);
    }
}

static Receipt *unpark(Folder *folder, Receipt *receipt)
{
    alarm_cancel(&receipt->expiry);
    g_hash_table_remove(folder->parked, receipt);
    remove_if_own(folder->parked_by_path, receipt->path, receipt);
    remove_if_own(folder->parked_by_inode, &receipt->stamp.inode, receipt);
    return receipt;
}

static void make_void(Folder *folder, Receipt *receipt)
{
    /* If this is lost, the next start parks the receipt again. */
    g_auto(Fault) ignored = {0};
    database_begin(folder->journal, OUTLASTS_CRASH);
    records_let_go(folder->journal, receipt->record);
    database_commit(folder->journal, &ignored);
    folder_ask(folder, CHORE_CLOSE_ORDERS, SECOND);
    receipt_free(receipt);
}

static void expire(Folder *folder, void *owner)
{
    Receipt *receipt = owner;
    if (tree_hides(folder, receipt->path)) {
        alarm_hasten(folder->alarms, &receipt->expiry, PARKING_TIME);
    } else {
        make_void(folder, unpark(folder, receipt));
    }
}

static Receipt *receipt_new(const Record *record)
{
    Receipt *receipt = g_new(Receipt, 1);
    *receipt = (Receipt){record->id, g_strdup(record->path), record->stamp, record->digest,
                         .expiry = {expire, receipt}};
    return receipt;
}

static void park(Folder *folder, Receipt *receipt)
{
    g_hash_table_add(folder->parked, receipt);
    g_hash_table_replace(folder->parked_by_path, receipt->path, receipt);
    g_hash_table_replace(folder->parked_by_inode, &receipt->stamp.inode, receipt);
    alarm_hasten(folder->alarms, &receipt->expiry, PARKING_TIME);
}

void receipt_issue(Entry *entry, const Record *record)
{
    receipt_discard(entry);
    entry->receipt = receipt_new(record);
}

void receipt_park(Folder *folder, Entry *entry)
{
    if (entry->receipt != NULL) {
        park(folder, g_steal_pointer(&entry->receipt));
    }
}

void receipt_void(Folder *folder, Entry *entry)
{
    if (entry->receipt != NULL) {
        make_void(folder, g_steal_pointer(&entry->receipt));
    }
}

void receipt_discard(Entry *entry)
{
    g_clear_pointer(&entry->receipt, receipt_free);
}

static bool is_for(const Receipt *receipt, const Entry *entry)
{
    return filesystem_same_file(entry->directory->filesystem, &receipt->stamp,
                                &entry->settle.stamp);
}

/* A file that is moved into another customer's order is wanted there. */
static bool has_changed_hands(const Folder *folder, const Receipt *receipt, const Entry *entry)
{
    const Subfolder *subfolder = entry->directory->subfolder;
    if (subfolder == NULL || !subfolder_takes_orders(folder, subfolder)) {
        return false;
    }
    const char *slash = strchr(receipt->path, '/');
    g_autofree char *top =
        slash != NULL ? g_strndup(receipt->path, (size_t)(slash - receipt->path)) : NULL;
    const Directory *former =
        top != NULL ? g_hash_table_lookup(folder->root->children, top) : folder->root;
    return former != NULL && former != subfolder->directory;
}

static bool was_renamed(const Folder *folder, const Receipt *receipt, const Entry *entry)
{
    const Stamp *stamp = &entry->settle.stamp;
    bool is_it = stamp->born != 0 ? stamp_same_file(&receipt->stamp, stamp)
                                  : stamp_untouched(&receipt->stamp, stamp);
    return is_it && !has_changed_hands(folder, receipt, entry);
}

void receipt_match(Folder *folder, Entry *entry)
{
    if (entry->receipt != NULL && is_for(entry->receipt, entry)) {
        return;
    }
    receipt_park(folder, entry);
    Receipt *found = g_hash_table_lookup(folder->parked_by_path, entry->path);
    if (found == NULL || !is_for(found, entry)) {
        found = g_hash_table_lookup(folder->parked_by_inode, &entry->settle.stamp.inode);
        if (found == NULL || !was_renamed(folder, found, entry)) {
            return;
        }
    }
    entry->receipt = unpark(folder, found);
    g_free(found->path);
    found->path = g_strdup(entry->path);
}

bool receipt_verify(Folder *folder, Entry *entry, int fd)
{
    Receipt *receipt = entry->receipt;
    const Stamp *stamp = &entry->settle.stamp;
    if (receipt == NULL || (!receipt->is_doubted && stamp_equal(&receipt->stamp, stamp))) {
        return true;
    }
    uint64_t digest = 0;
    bool has_same_size = stamp->size == receipt->stamp.size;
    if (has_same_size && !digest_take(fd, &digest)) {
        return false;
    }
    if (has_same_size && digest == receipt->digest) {
        receipt->stamp = *stamp;
        receipt->is_doubted = false;
    } else {
        receipt_void(folder, entry);
        entry->settle.hold = HOLD_NONE;
    }
    return true;
}

static void park_for(const Record *record, void *folder)
{
    park(folder, receipt_new(record));
}

void receipts_load(Folder *folder)
{
    records_each_in_inbox(folder->journal, park_for, folder);
}

void receipts_expire(Folder *folder)
{
    g_autoptr(GList) parked = g_hash_table_get_keys(folder->parked);
    for (GList *link = parked; link != NULL; link = link->next) {
        make_void(folder, unpark(folder, link->data));
    }
}

void receipts_free(Folder *folder)
{
    g_autoptr(GList) parked = g_hash_table_get_keys(folder->parked);
    for (GList *link = parked; link != NULL; link = link->next) {
        receipt_free(unpark(folder, link->data));
    }
}
