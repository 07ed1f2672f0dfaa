/* The journal's format, and its small tables. */
#include "watcher/journal/journal.h"

#include "config/layout.h"

#include <errno.h>

/* A change to the format needs a new number, and a tested migration from each earlier one. */
#define FORMAT_VERSION 1

/* Times are Unix microseconds, but a stamp's are nanoseconds. An id of 0 is none. */
static const char schema[] =
    "CREATE TABLE files ("
    "  id INTEGER PRIMARY KEY AUTOINCREMENT, state TEXT, kind TEXT, path TEXT, filed_as TEXT,"
    "  order_id INT, zip INT, member INT, sidecar_key INT,"
    "  inode INT, born INT, size INT, modified INT, changed INT, digest INT,"
    "  outbox TEXT, staging TEXT, root TEXT, destination TEXT, kept_since INT,"
    "  source TEXT, name TEXT, thumbnail TEXT, ended INT, ms INT,"
    "  cause TEXT, format TEXT, detail TEXT, notes TEXT, pages INT);"
    "CREATE INDEX unfinished ON files (id) WHERE state != 'done';"
    "CREATE INDEX refused ON files (id) WHERE cause IS NOT NULL;"
    "CREATE INDEX refused_by_size ON files (size) WHERE cause IS NOT NULL;"
    "CREATE INDEX pictures ON files (id) WHERE pages > 0 AND cause IS NULL;"
    "CREATE INDEX in_order ON files (order_id, kind, state) WHERE order_id != 0;"
    "CREATE INDEX in_zip ON files (zip, member) WHERE zip != 0;"
    "CREATE INDEX by_sidecar_key ON files (sidecar_key);"
    "CREATE INDEX kept ON files (kept_since) WHERE kept_since != 0;"
    "CREATE INDEX kept_by_place ON files (destination) WHERE kept_since != 0;"
    "CREATE TABLE outputs ("
    "  file INT, position INT, staged TEXT, target TEXT, width INT, height INT,"
    "  PRIMARY KEY (file, position)) WITHOUT ROWID;"
    "CREATE TABLE orders ("
    "  id INTEGER PRIMARY KEY AUTOINCREMENT, label TEXT, label_key INT,"
    "  closed INT, converted INT, quarantined INT, sheet TEXT);"
    "CREATE INDEX by_label ON orders (label_key);"
    "CREATE INDEX by_closing ON orders (closed);"
    "CREATE TABLE subfolders ("
    "  name TEXT PRIMARY KEY, inode INT, born INT, is_standing INT, order_id INT);"
    "CREATE INDEX by_inode ON subfolders (inode);"
    "CREATE TABLE hooks (id INTEGER PRIMARY KEY AUTOINCREMENT, added INT, line TEXT);"
    "CREATE TABLE sightings (path TEXT PRIMARY KEY, mount_point TEXT, device INT, inode INT);"
    "CREATE TABLE status (done INT, failed INT, waiting INT, working INT, errno INT, place TEXT);"
    "INSERT INTO status VALUES (0, 0, 0, 0, 0, NULL);"
    "CREATE TABLE waiting (name TEXT, why TEXT, since INT);"
    "PRAGMA user_version = " G_STRINGIFY(FORMAT_VERSION);

char *journal_key(const char *inbox)
{
    g_autofree char *real = layout_real_path(inbox);
    g_autofree char *sum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, real, -1);
    return g_strndup(sum, 16);
}

char *journal_path(const char *state, const char *key)
{
    return g_strdup_printf("%s/journal-%s.sqlite", state, key);
}

Database *journal_open(const char *path, bool writable, Fault *fault)
{
    g_autoptr(Database) journal = database_open(path, writable, fault);
    if (journal == NULL) {
        return NULL;
    }
    int64_t version = RUN(journal, "PRAGMA user_version");
    if (version > FORMAT_VERSION) {
        errno = EPROTONOSUPPORT;
        fault_set(fault, path);
        return NULL;
    }
    if (version == 0 && writable) {
        database_script(journal, "PRAGMA journal_mode = WAL");
        database_begin(journal, OUTLASTS_POWER_CUT);
        database_script(journal, schema);
        return database_commit(journal, fault) ? g_steal_pointer(&journal) : NULL;
    }
    return database_is_well(journal, fault) ? g_steal_pointer(&journal) : NULL;
}

void journal_count(Database *journal, bool converted)
{
    RUN(journal, "UPDATE status SET done = done + ?, failed = failed + ?", NUMBER(converted),
        NUMBER(!converted));
}

void journal_save_status(Database *journal, const FolderStatus *status)
{
    RUN(journal, "UPDATE status SET waiting = ?, working = ?, errno = ?, place = ?",
        NUMBER(status->waiting), NUMBER(status->working), NUMBER(status->fault.error),
        TEXT(status->fault.where));
    RUN(journal, "DELETE FROM waiting");
    for (guint i = 0; i < status->waiting_files->len; i++) {
        const WaitingFile *file = &g_array_index(status->waiting_files, WaitingFile, i);
        RUN(journal, "INSERT INTO waiting VALUES (?, ?, ?)", TEXT(file->name),
            TEXT(wait_reason_name(file->why)), NUMBER(file->since));
    }
}

void journal_load_counts(Database *journal, FolderStatus *status)
{
    g_auto(Rows) rows = QUERY(journal, "SELECT done, failed FROM status");
    if (rows_next(&rows)) {
        status->done = (uint64_t)rows_number(&rows);
        status->failed = (uint64_t)rows_number(&rows);
    }
}

void journal_load_status(Database *journal, FolderStatus *status)
{
    g_auto(Rows) rows = QUERY(journal, "SELECT waiting, working, errno, place FROM status");
    if (rows_next(&rows)) {
        status->waiting = (uint64_t)rows_number(&rows);
        status->working = (uint64_t)rows_number(&rows);
        status->fault.error = (int)rows_number(&rows);
        status->fault.where = g_strdup(rows_text(&rows));
    }
    g_auto(Rows) files = QUERY(journal, "SELECT name, why, since FROM waiting ORDER BY rowid");
    while (rows_next(&files)) {
        const char *name = rows_text(&files);
        WaitReason why = wait_reason_named(rows_text(&files));
        folder_status_add_file(status, name, why, rows_number(&files));
    }
}

static void remember_sighting(const char *path, const Sighting *sighting, void *journal)
{
    RUN(journal, "INSERT OR REPLACE INTO sightings VALUES (?, ?, ?, ?)", TEXT(path),
        TEXT(sighting->mount_point), NUMBER(sighting->device), NUMBER(sighting->inode));
}

Mounts *journal_mounts(Database *journal)
{
    Mounts *mounts = mounts_new(remember_sighting, journal);
    g_auto(Rows) rows = QUERY(journal, "SELECT path, mount_point, device, inode FROM sightings");
    while (rows_next(&rows)) {
        const char *path = rows_text(&rows);
        Sighting sighting = {.mount_point = (char *)rows_text(&rows)};
        sighting.device = (uint64_t)rows_number(&rows);
        sighting.inode = (uint64_t)rows_number(&rows);
        mounts_recall(mounts, path, &sighting);
    }
    return mounts;
}

void journal_add_hook(Database *journal, const char *line)
{
    RUN(journal, "INSERT INTO hooks VALUES (NULL, ?, ?)", NUMBER(g_get_real_time()), TEXT(line));
}

char *journal_next_hook(Database *journal, int64_t *id)
{
    g_auto(Rows) rows =
        QUERY(journal, "SELECT id, line FROM hooks WHERE id > ? ORDER BY id LIMIT 1", NUMBER(*id));
    if (!rows_next(&rows)) {
        return NULL;
    }
    *id = rows_number(&rows);
    return g_strdup(rows_text(&rows));
}

void journal_remove_hook(Database *journal, int64_t id)
{
    RUN(journal, "DELETE FROM hooks WHERE id <= ?", NUMBER(id));
}

void journal_forget_hooks(Database *journal, int64_t before)
{
    RUN(journal, "DELETE FROM hooks WHERE added < ?", NUMBER(before));
}
