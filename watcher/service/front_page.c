/* Gathers the newest of each folder's pictures, refusals and orders into one page. */
#include "watcher/service/front_page.h"

#include "watcher/journal/orders.h"
#include "watcher/journal/records.h"
#include "watcher/report/files.h"
#include "watcher/service/keeper.h"

enum { MOST_PICTURES = 24, MOST_REFUSALS = 12, MOST_ORDERS = 12 };

struct FrontPage {
    Mounts *mounts;
    Shelves *shelves;
    int last_error;
};

FrontPage *front_page_new(void)
{
    FrontPage *page = g_new0(FrontPage, 1);
    page->mounts = mounts_new(NULL, NULL);
    page->shelves = shelves_new(page->mounts);
    return page;
}

void front_page_free(FrontPage *page)
{
    shelves_free(page->shelves);
    mounts_free(page->mounts);
    g_free(page);
}

static int later_first(int64_t one, int64_t other)
{
    return (one < other) - (one > other);
}

static int by_ending(const void *left, const void *right)
{
    const Record *const *a = left, *const *b = right;
    return later_first((*a)->outcome->ended, (*b)->outcome->ended);
}

static int by_closing(const void *left, const void *right)
{
    const ClosedOrder *const *a = left, *const *b = right;
    return later_first((*a)->closed, (*b)->closed);
}

/* Takes `more`. */
static void merge(GPtrArray *newest, GPtrArray *more, GCompareFunc compare, guint most)
{
    g_ptr_array_extend_and_steal(newest, more);
    g_ptr_array_sort(newest, compare);
    g_ptr_array_set_size(newest, (gint)MIN(newest->len, most));
}

static GString *compose(Language language, const GPtrArray *keepers, bool running)
{
    g_autoptr(GPtrArray) folders =
        g_ptr_array_new_with_free_func((GDestroyNotify)folder_status_free);
    g_autoptr(GPtrArray) orders = g_ptr_array_new_with_free_func((GDestroyNotify)closed_order_free);
    g_autoptr(GPtrArray) converted = records_new();
    g_autoptr(GPtrArray) refused = records_new();
    for (guint i = 0; i < keepers->len; i++) {
        Database *journal = keeper_journal(keepers->pdata[i]);
        g_auto(Fault) ignored = {0};
        g_ptr_array_add(folders, keeper_status(keepers->pdata[i]));
        merge(converted, records_recent_pictures(journal, MOST_PICTURES), by_ending, MOST_PICTURES);
        merge(refused, records_recent_refusals(journal, MOST_REFUSALS), by_ending, MOST_REFUSALS);
        merge(orders, orders_recent(journal, MOST_ORDERS), by_closing, MOST_ORDERS);
        database_is_well(journal, &ignored);
    }
    g_autoptr(GPtrArray) pictures = records_outcomes(converted);
    g_autoptr(GPtrArray) refusals = records_outcomes(refused);
    return report_status_page(
        &(StatusPage){language, g_get_real_time(), running, folders, pictures, refusals, orders});
}

void front_page_write(FrontPage *page, const Config *config, const GPtrArray *keepers, bool running)
{
    /* Only the keepers make the folder: they remember which shares have gone. */
    if (config->reports != NULL && shelves_find(page->shelves, config->reports, "") != NULL) {
        g_autoptr(GString) html = compose(config->language, keepers, running);
        g_auto(Fault) fault = {0};
        if (!reports_write(page->shelves, config->reports, "index.html", html, &fault) &&
            fault.error != page->last_error) {
            fault_log("no status page", &fault);
        }
        page->last_error = fault.error;
    }
    shelves_close(page->shelves);
}
