/* Decodes a file's path, cleans it, and puts it under its order's label. */
#include "watcher/folder/filing.h"

#include "watcher/files/beneath.h"
#include "watcher/files/names.h"
#include "watcher/folder/orders/orders.h"
#include "watcher/folder/outlet/outlet.h"

char *filing_rule_path(const Folder *folder, const Entry *entry)
{
    if (entry->archive == NULL) {
        return folder_decode(folder, entry->path);
    }
    g_autofree char *zip = name_without_extension(entry->archive->record->outcome->name);
    return path_join(zip, entry->path);
}

static Record *member_record(const Entry *entry)
{
    const Record *zip = entry->archive->record;
    g_autofree char *source = path_join(zip->outcome->source, entry->path);
    g_autofree char *name = path_join(zip->outcome->name, entry->path);
    g_autofree char *clean = name_clean(entry->path);
    Record *record = record_new(source, name);
    record->filed_as = path_join(entry->archive->filed_under, clean);
    record->order = zip->order;
    record->zip = zip->id;
    record->member = entry->member;
    return record;
}

static Record *file_record(Folder *folder, const Entry *entry, Fault *fault)
{
    Subfolder *subfolder = entry->directory->subfolder;
    if (subfolder != NULL && !subfolder_open_order(folder, subfolder, fault)) {
        return NULL;
    }
    g_autofree char *name = folder_decode(folder, entry->path);
    /* Spelled as on disk wherever JSON can, so that a program finds the file. */
    const char *spelling = g_utf8_validate(entry->path, -1, NULL) ? entry->path : name;
    g_autofree char *source = path_join(folder->settings->inbox, spelling);
    g_autofree char *clean = name_clean(name);
    Record *record = record_new(source, name);
    record->order = subfolder != NULL ? subfolder->order : 0;
    record->filed_as = record->order != 0 ? g_strconcat(subfolder->label, strchr(clean, '/'), NULL)
                                          : g_steal_pointer(&clean);
    record->stamp = entry->settle.stamp;
    return record;
}

Record *filing_record(Folder *folder, const Entry *entry, Fault *fault)
{
    Record *record =
        entry->archive != NULL ? member_record(entry) : file_record(folder, entry, fault);
    if (record != NULL) {
        record->path = g_strdup(entry->path);
        record->outcome->ms = entry->ms;
        record->outcome->ended = g_get_real_time();
    }
    return record;
}
