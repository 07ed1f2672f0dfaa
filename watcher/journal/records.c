/* The `files` and `outputs` tables. */
#include "watcher/journal/records.h"

#include "watcher/files/beneath.h"
#include "watcher/files/junk.h"
#include "watcher/journal/names.h"

#define COLUMNS                                                                                    \
    "source, name, id, state, kind, path, filed_as, order_id, zip, member, "                       \
    "inode, born, size, modified, changed, digest, outbox, staging, root, destination, "           \
    "kept_since, thumbnail, ended, ms, cause, format, detail, notes, pages"
#define SELECT(journal, condition, ...)                                                            \
    read_records(QUERY(journal, "SELECT " COLUMNS " FROM files WHERE " condition, ##__VA_ARGS__))
#define A_BATCH " LIMIT 256"

Record *record_new(const char *source, const char *name)
{
    Record *record = g_new0(Record, 1);
    record->placements = placements_new();
    record->outcome = outcome_new(source, name);
    return record;
}

void record_free(Record *record)
{
    g_free(record->path);
    g_free(record->filed_as);
    g_free(record->outbox);
    g_free(record->staging);
    g_array_unref(record->placements);
    g_free(record->root);
    g_free(record->destination);
    outcome_free(record->outcome);
    g_free(record);
}

GPtrArray *records_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)record_free);
}

GPtrArray *records_outcomes(const GPtrArray *records)
{
    GPtrArray *outcomes = g_ptr_array_sized_new(records->len);
    for (guint i = 0; i < records->len; i++) {
        g_ptr_array_add(outcomes, ((Record *)records->pdata[i])->outcome);
    }
    return outcomes;
}

bool record_is_refusal(const Record *record)
{
    return record->outcome->verdict.cause != CAUSE_NONE;
}

void records_save(Database *journal, Record *record)
{
    const Stamp *stamp = &record->stamp;
    const Outcome *outcome = record->outcome;
    const Verdict *verdict = &outcome->verdict;
    g_autofree char *notes = notes_text(&verdict->notes);
    bool may_have_sidecars = record->zip == 0 && !sidecar_named(record->path);
    if (record->kept_since != 0) {
        /* An original that is sent through again returns to its place, and its time starts anew. */
        RUN(journal,
            "UPDATE files SET kept_since = 0 WHERE kept_since != 0 AND destination = ? AND root = "
            "?",
            TEXT(record->destination), TEXT(record->root));
    }
    RUN(journal,
        "INSERT OR REPLACE INTO files (" COLUMNS ", sidecar_key) VALUES (?, ?, nullif(?, 0), "
        "?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        TEXT(outcome->source), TEXT(outcome->name), NUMBER(record->id),
        TEXT(state_name(record->state)), TEXT(kind_name(record->kind)), TEXT(record->path),
        TEXT(record->filed_as), NUMBER(record->order), NUMBER(record->zip), NUMBER(record->member),
        NUMBER(stamp->inode), NUMBER(stamp->born), NUMBER(stamp->size), NUMBER(stamp->modified),
        NUMBER(stamp->changed), NUMBER(record->digest), TEXT(record->outbox), TEXT(record->staging),
        TEXT(record->root), TEXT(record->destination), NUMBER(record->kept_since),
        TEXT(outcome->thumbnail), NUMBER(outcome->ended), NUMBER(outcome->ms),
        TEXT(cause_name(verdict->cause)), TEXT(verdict->format), TEXT(verdict->detail), TEXT(notes),
        NUMBER(verdict->pages), NUMBER(may_have_sidecars ? sidecar_key(record->path) : 0));
    record->id = RUN(journal, "SELECT last_insert_rowid()");
}

void records_save_outputs(Database *journal, const Record *record)
{
    for (guint i = 0; i < record->placements->len; i++) {
        const Placement *placement = &g_array_index(record->placements, Placement, i);
        RUN(journal, "INSERT OR REPLACE INTO outputs VALUES (?, ?, ?, ?, ?, ?)", NUMBER(record->id),
            NUMBER(i), TEXT(placement->staged), TEXT(placement->target), NUMBER(placement->width),
            NUMBER(placement->height));
    }
}

static void read_outputs(Database *journal, Record *record)
{
    g_auto(Rows) rows =
        QUERY(journal,
              "SELECT staged, target, width, height FROM outputs WHERE file = ? ORDER BY position",
              NUMBER(record->id));
    while (rows_next(&rows)) {
        Placement placement = {.staged = g_strdup(rows_text(&rows))};
        placement.target = g_strdup(rows_text(&rows));
        placement.width = (uint32_t)rows_number(&rows);
        placement.height = (uint32_t)rows_number(&rows);
        g_array_append_val(record->placements, placement);
        g_autofree char *path = path_join(record->outbox, placement.target);
        outcome_add_output(record->outcome, path, placement.width, placement.height);
    }
}

static void read_outcome(Rows *rows, Outcome *outcome)
{
    Verdict *verdict = &outcome->verdict;
    outcome->thumbnail = g_strdup(rows_text(rows));
    outcome->ended = rows_number(rows);
    outcome->ms = (uint32_t)rows_number(rows);
    verdict->cause = cause_named(rows_text(rows));
    g_strlcpy(verdict->format, rows_text(rows), sizeof verdict->format);
    g_strlcpy(verdict->detail, rows_text(rows), sizeof verdict->detail);
    verdict->notes = notes_from_text(rows_text(rows));
    verdict->pages = (uint32_t)rows_number(rows);
}

static Record *read_record(Rows *rows)
{
    const char *source = rows_text(rows);
    Record *record = record_new(source, rows_text(rows));
    record->id = rows_number(rows);
    record->state = state_named(rows_text(rows));
    record->kind = kind_named(rows_text(rows));
    record->path = g_strdup(rows_text(rows));
    record->filed_as = g_strdup(rows_text(rows));
    record->order = rows_number(rows);
    record->zip = rows_number(rows);
    record->member = (uint32_t)rows_number(rows);
    record->stamp.inode = (uint64_t)rows_number(rows);
    record->stamp.born = rows_number(rows);
    record->stamp.size = (uint64_t)rows_number(rows);
    record->stamp.modified = rows_number(rows);
    record->stamp.changed = rows_number(rows);
    record->digest = (uint64_t)rows_number(rows);
    record->outbox = g_strdup(rows_text(rows));
    record->staging = g_strdup(rows_text(rows));
    record->root = g_strdup(rows_text(rows));
    record->destination = g_strdup(rows_text(rows));
    record->kept_since = rows_number(rows);
    read_outcome(rows, record->outcome);
    read_outputs(rows->database, record);
    return record;
}

static GPtrArray *read_records(Rows rows)
{
    GPtrArray *records = records_new();
    while (rows_next(&rows)) {
        g_ptr_array_add(records, read_record(&rows));
    }
    rows_close(&rows);
    return records;
}

void records_delete(Database *journal, int64_t id)
{
    RUN(journal, "DELETE FROM outputs WHERE file = ?", NUMBER(id));
    RUN(journal, "DELETE FROM files WHERE id = ?", NUMBER(id));
}

void records_let_go(Database *journal, int64_t id)
{
    RUN(journal,
        "UPDATE files SET state = 'done' WHERE id = ? AND state IN ('published', 'unpacking')",
        NUMBER(id));
}

void records_finish_zip(Database *journal, int64_t zip, uint32_t members)
{
    RUN(journal,
        "UPDATE files SET state = 'published' WHERE id = ?1 AND state = 'unpacking' AND ?2 <= "
        "(SELECT count(*) FROM files WHERE zip = ?1 AND zip != 0 AND state = 'done')",
        NUMBER(zip), NUMBER(members));
}

bool records_have_member(Database *journal, int64_t zip, uint32_t member)
{
    return RUN(journal, "SELECT 1 FROM files WHERE zip = ? AND zip != 0 AND member = ?",
               NUMBER(zip), NUMBER(member));
}

bool records_have_picture_for(Database *journal, const char *sidecar, int64_t order)
{
    SidecarKeys keys = sidecar_keys(sidecar);
    /* Cameras reuse names: yesterday's IMG_0001 is not the picture of today's video. */
    return RUN(journal,
               "SELECT 1 FROM files WHERE sidecar_key IN (?, ?) AND order_id = ? "
               "AND (state != 'done' OR order_id != 0 OR ended > ?)",
               NUMBER(keys.near), NUMBER(keys.far), NUMBER(order),
               NUMBER(g_get_real_time() - G_TIME_SPAN_HOUR));
}

Record *records_get(Database *journal, int64_t id)
{
    g_autoptr(GPtrArray) records = SELECT(journal, "id = ?", NUMBER(id));
    return records->len > 0 ? g_ptr_array_steal_index(records, 0) : NULL;
}

GPtrArray *records_interrupted(Database *journal)
{
    return SELECT(journal, "state != 'done' AND state IN ('staged', 'moving') ORDER BY id");
}

void records_each_in_inbox(Database *journal, void (*visit)(const Record *, void *), void *context)
{
    g_auto(Rows) rows =
        QUERY(journal, "SELECT " COLUMNS " FROM files WHERE state != 'done' AND zip = 0");
    while (rows_next(&rows)) {
        g_autoptr(Record) record = read_record(&rows);
        visit(record, context);
    }
}

GPtrArray *records_of_order(Database *journal, int64_t order, uint32_t most)
{
    return SELECT(journal,
                  "order_id = ? AND order_id != 0 AND kind = 'file' "
                  "ORDER BY cause IS NULL, name LIMIT ?",
                  NUMBER(order), NUMBER(most));
}

GPtrArray *records_recent_pictures(Database *journal, uint32_t most)
{
    return SELECT(journal,
                  "pages > 0 AND cause IS NULL AND state != 'staged' ORDER BY id DESC LIMIT ?",
                  NUMBER(most));
}

GPtrArray *records_recent_refusals(Database *journal, uint32_t most)
{
    return SELECT(journal, "cause IS NOT NULL AND state = 'done' ORDER BY id DESC LIMIT ?",
                  NUMBER(most));
}

GPtrArray *records_refused_of_size(Database *journal, uint64_t size)
{
    return SELECT(journal,
                  "cause IS NOT NULL AND size = ? AND state = 'done' ORDER BY id DESC LIMIT 16",
                  NUMBER(size));
}

GPtrArray *records_kept_before(Database *journal, const char *root, int64_t time)
{
    return SELECT(journal, "kept_since != 0 AND kept_since < ? AND root = ?" A_BATCH, NUMBER(time),
                  TEXT(root));
}

GPtrArray *records_stale(Database *journal, int64_t time, uint32_t newest, bool spare_kept)
{
    return SELECT(journal,
                  "state = 'done' AND (ended < ? OR id <= (SELECT max(id) FROM files) - ?) "
                  "AND (kept_since = 0 OR NOT ?) "
                  "AND order_id NOT IN (SELECT id FROM orders WHERE closed = 0) "
                  "AND zip NOT IN (SELECT id FROM files WHERE state != 'done') ORDER BY id" A_BATCH,
                  NUMBER(time), NUMBER(newest), NUMBER(spare_kept));
}
