/* An order on paper: what was refused, then every picture in the order of their names. */
#include "watcher/report/html.h"
#include "watcher/report/report.h"

#include <inttypes.h>
#include <string.h>

/* IMG_9 comes before IMG_10. */
static int by_name(const void *one, const void *other)
{
    return strverscmp((*(const Outcome *const *)one)->name, (*(const Outcome *const *)other)->name);
}

static GPtrArray *select_sorted(const GPtrArray *files, bool refused)
{
    GPtrArray *selected = g_ptr_array_new();
    for (guint i = 0; i < files->len; i++) {
        Outcome *outcome = files->pdata[i];
        if ((outcome->verdict.cause != CAUSE_NONE) == refused) {
            g_ptr_array_add(selected, outcome);
        }
    }
    g_ptr_array_sort(selected, by_name);
    return selected;
}

static void add_summary(Html *html, const ClosedOrder *order)
{
    html_add(html, "<div class=\"banner %s\"><b>%s %" PRIu64 " · %s %" PRIu64 "</b>",
             order->quarantined > 0 ? "bad" : "good", html_label(html, LABEL_DONE),
             order->converted, html_label(html, LABEL_FAILED), order->quarantined);
    html_add(html, "<span class=\"minor\">%s: ", html_label(html, LABEL_CLOSED));
    html_add_time(html, LABEL_DATE_FORMAT, order->closed);
    html_add(html, "<span class=\"screen\"> · <a href=\"index.html\">%s</a></span></span></div>\n",
             html_label(html, LABEL_BACK));
}

GString *report_contact_sheet(Language language, const ClosedOrder *order, const GPtrArray *files)
{
    g_autofree char *title =
        g_strdup_printf("%s: %s", words_label(language, LABEL_ORDER), order->name);
    g_autoptr(GPtrArray) refusals = select_sorted(files, true);
    g_autoptr(GPtrArray) pictures = select_sorted(files, false);

    Html html = html_begin(language, title, true);
    add_summary(&html, order);
    html_add_refusals(&html, refusals);
    if (pictures->len > 0) {
        html_add(&html, "<h2>%s</h2>\n", html_label(&html, LABEL_PICTURES));
        html_add_pictures(&html, pictures);
    }
    return html_end(&html);
}
