/* Opens orders, and closes each once: its contact sheet, then the journal, then its line. */
#include "watcher/announce.h"
#include "watcher/files/beneath.h"
#include "watcher/folder/orders/orders.h"
#include "watcher/folder/outlet/outlet.h"
#include "watcher/journal/orders.h"
#include "watcher/report/files.h"

/* Refusals come first, so it is pictures that a longer order leaves off. */
enum { MOST_ON_A_SHEET = 5000 };

int64_t order_open(Folder *folder, const char *name, char **label)
{
    *label = label_take(folder, name);
    return orders_insert(folder->journal, *label);
}

void order_hold(Folder *folder, int64_t order)
{
    if (order != 0) {
        tally(folder->held_orders, (uint64_t)order, 1);
    }
}

void order_release(Folder *folder, int64_t order)
{
    if (order != 0) {
        tally(folder->held_orders, (uint64_t)order, -1);
        folder_ask(folder, CHORE_CLOSE_ORDERS, 0);
    }
}

/* The prints matter more than the sheet: without one, the order closes all the same. */
static void write_sheet(Folder *folder, int64_t id, ClosedOrder *order)
{
    g_autoptr(GPtrArray) records = records_of_order(folder->journal, id, MOST_ON_A_SHEET);
    g_autoptr(GPtrArray) outcomes = records_outcomes(records);
    order->sheet = reports_sheet_name(order->name, folder->key, id);
    g_autoptr(GString) html = report_contact_sheet(folder->config->language, order, outcomes);
    g_auto(Fault) fault = {0};
    if (!reports_write(folder->shelves, folder->config->reports, order->sheet, html, &fault)) {
        fault_log("no contact sheet", &fault);
        g_clear_pointer(&order->sheet, g_free);
    }
}

static bool close_order(Folder *folder, int64_t id, Fault *fault)
{
    g_autoptr(ClosedOrder) order = orders_sum_up(folder->journal, id);
    if (!database_is_well(folder->journal, fault)) {
        return false;
    }
    bool had_files = order->converted + order->quarantined > 0;
    const char *reports = folder->config->reports;
    if (had_files && reports != NULL) {
        write_sheet(folder, id, order);
    }
    g_autofree char *sheet = order->sheet != NULL ? path_join(reports, order->sheet) : NULL;
    g_autofree char *line = announce_order_json(order, folder->settings->inbox, sheet);
    database_begin(folder->journal, OUTLASTS_POWER_CUT);
    if (had_files) {
        orders_save_closed(folder->journal, id, order);
        conclude_queue_hook(folder, line);
    } else {
        orders_delete(folder->journal, id);
    }
    if (!database_commit(folder->journal, fault)) {
        return false;
    }
    if (had_files) {
        announce_order(order, folder->settings->inbox, sheet);
    }
    label_release(folder, order->name);
    hooks_wake(folder->hooks);
    folder->has_news = true;
    return true;
}

void orders_close(Folder *folder)
{
    /* Until then, it is not known which of an earlier run's orders are still in the inbox. */
    if (!folder->was_ever_scanned) {
        return;
    }
    g_auto(Fault) fault = {0};
    g_autoptr(GArray) open = orders_open(folder->journal);
    for (guint i = 0; i < open->len && fault.error == 0; i++) {
        int64_t id = g_array_index(open, int64_t, i);
        if (!is_tallied(folder->held_orders, (uint64_t)id) &&
            !orders_is_busy(folder->journal, id)) {
            close_order(folder, id, &fault);
        }
    }
    folder_end_chore(folder, CHORE_CLOSE_ORDERS, &fault);
}
