/* The `orders` and `subfolders` tables. */
#include "watcher/journal/orders.h"

#include "watcher/files/names.h"

#define COLUMNS "label, sheet, converted, quarantined, closed"
/* The test for 0 lets SQLite use the partial index. */
#define FILES_OF_ORDER " FROM files WHERE files.order_id != 0 AND files.order_id = "

void subfolders_save(Database *journal, const char *name, const Stamp *stamp, bool is_standing,
                     int64_t order)
{
    RUN(journal, "INSERT OR REPLACE INTO subfolders VALUES (?, ?, ?, ?, ?)", TEXT(name),
        NUMBER(stamp->inode), NUMBER(stamp->born), NUMBER(is_standing), NUMBER(order));
}

bool subfolders_find(Database *journal, const char *name, const Stamp *stamp, KnownSubfolder *known)
{
    g_auto(Rows) rows = QUERY(
        journal,
        "SELECT is_standing, orders.id, label, (SELECT max(ended)" FILES_OF_ORDER "orders.id) "
        "FROM subfolders LEFT JOIN orders ON orders.id = subfolders.order_id AND closed = 0 "
        "WHERE born = ? AND (name = ? OR (inode = ? AND is_standing AND born != 0))",
        NUMBER(stamp->born), TEXT(name), NUMBER(stamp->inode));
    if (!rows_next(&rows)) {
        return false;
    }
    known->is_standing = rows_number(&rows) != 0;
    known->order = rows_number(&rows);
    known->label = g_strdup(rows_text(&rows));
    known->last_ended = rows_number(&rows);
    return true;
}

void subfolders_delete(Database *journal, const char *name)
{
    RUN(journal, "DELETE FROM subfolders WHERE name = ?", TEXT(name));
}

GStrv subfolders_names(Database *journal)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_auto(Rows) rows = QUERY(journal, "SELECT name FROM subfolders");
    while (rows_next(&rows)) {
        g_strv_builder_add(names, rows_text(&rows));
    }
    return g_strv_builder_end(names);
}

int64_t orders_insert(Database *journal, const char *label)
{
    RUN(journal, "INSERT INTO orders VALUES (NULL, ?, ?, 0, 0, 0, NULL)", TEXT(label),
        NUMBER(name_key(label)));
    return RUN(journal, "SELECT last_insert_rowid()");
}

char *orders_label(Database *journal, int64_t order)
{
    g_auto(Rows) rows = QUERY(journal, "SELECT label FROM orders WHERE id = ?", NUMBER(order));
    return rows_next(&rows) ? g_strdup(rows_text(&rows)) : NULL;
}

bool orders_have_label(Database *journal, const char *label)
{
    return RUN(journal, "SELECT 1 FROM orders WHERE label_key = ?", NUMBER(name_key(label)));
}

GArray *orders_open(Database *journal)
{
    GArray *ids = g_array_new(false, false, sizeof(int64_t));
    g_auto(Rows) rows = QUERY(journal, "SELECT id FROM orders WHERE closed = 0 ORDER BY id");
    while (rows_next(&rows)) {
        int64_t id = rows_number(&rows);
        g_array_append_val(ids, id);
    }
    return ids;
}

bool orders_is_busy(Database *journal, int64_t order)
{
    return RUN(journal,
               "SELECT 1" FILES_OF_ORDER "? AND state != 'done' "
               "AND (kind = 'zip' OR state != 'published')",
               NUMBER(order));
}

static GPtrArray *read_orders(Rows rows)
{
    GPtrArray *orders = g_ptr_array_new_with_free_func((GDestroyNotify)closed_order_free);
    while (rows_next(&rows)) {
        ClosedOrder *order = g_new(ClosedOrder, 1);
        order->name = g_strdup(rows_text(&rows));
        order->sheet = g_strdup(rows_text(&rows));
        order->converted = (uint64_t)rows_number(&rows);
        order->quarantined = (uint64_t)rows_number(&rows);
        order->closed = rows_number(&rows);
        g_ptr_array_add(orders, order);
    }
    rows_close(&rows);
    return orders;
}

ClosedOrder *orders_sum_up(Database *journal, int64_t order)
{
    g_autoptr(GPtrArray) sums = read_orders(
        QUERY(journal,
              "SELECT (SELECT label FROM orders WHERE id = ?1), NULL, count(*) - count(cause), "
              "count(cause), ?2" FILES_OF_ORDER "?1 AND kind = 'file'",
              NUMBER(order), NUMBER(g_get_real_time())));
    return sums->len > 0 ? g_ptr_array_steal_index(sums, 0) : NULL;
}

void orders_save_closed(Database *journal, int64_t order, const ClosedOrder *closed)
{
    RUN(journal, "UPDATE orders SET (" COLUMNS ") = (?, ?, ?, ?, ?) WHERE id = ?",
        TEXT(closed->name), TEXT(closed->sheet), NUMBER(closed->converted),
        NUMBER(closed->quarantined), NUMBER(closed->closed), NUMBER(order));
}

void orders_delete(Database *journal, int64_t order)
{
    RUN(journal, "DELETE FROM orders WHERE id = ?", NUMBER(order));
}

GPtrArray *orders_recent(Database *journal, uint32_t most)
{
    return read_orders(QUERY(journal,
                             "SELECT " COLUMNS
                             " FROM orders WHERE closed > 0 AND sheet IS NOT NULL "
                             "ORDER BY closed DESC LIMIT ?",
                             NUMBER(most)));
}

GPtrArray *orders_forget(Database *journal, int64_t before)
{
    return read_orders(
        QUERY(journal, "DELETE FROM orders WHERE closed > 0 AND closed < ? RETURNING " COLUMNS,
              NUMBER(before)));
}
