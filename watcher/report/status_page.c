/* index.html: is all well, what is waiting, what was refused, and what came out. */
#include "watcher/report/html.h"
#include "watcher/report/report.h"

#include <inttypes.h>

static bool has_fault(const StatusPage *page)
{
    for (guint i = 0; i < page->folders->len; i++) {
        if (((const FolderStatus *)page->folders->pdata[i])->fault.error != 0) {
            return true;
        }
    }
    return false;
}

static void add_banner(Html *html, const StatusPage *page)
{
    const char *style = "good";
    Label headline = LABEL_ALL_WELL;
    if (!page->running) {
        style = "stopped";
        headline = LABEL_STOPPED;
    } else if (has_fault(page)) {
        style = "bad";
        headline = LABEL_NEEDS_ATTENTION;
    }
    html_add(html, "<div class=\"banner %s\"><b>%s</b><span class=\"minor\">%s: ", style,
             html_label(html, headline), html_label(html, LABEL_LAST_WRITTEN));
    html_add_time(html, LABEL_DATE_FORMAT, page->now);
    if (page->running) {
        html_add(html, " · %s", html_label(html, LABEL_IF_STALE));
    }
    html_add(html, "</span></div>\n");
}

static void add_fault(Html *html, const Fault *fault)
{
    html_add(html, "<tr><td colspan=\"5\" class=\"bad\"><b>%s</b> %s<div class=\"minor\">",
             words_fault(html->language, fault->error), html_label(html, LABEL_FAULT_RESUMES));
    html_add_name(html, fault->where != NULL ? fault->where : "");
    html_add(html, " (%s)</div></td></tr>\n", g_strerror(fault->error));
}

static void add_count_heading(Html *html, Label label)
{
    html_add(html, "<th class=\"count\">%s</th>", html_label(html, label));
}

static void add_folders(Html *html, const GPtrArray *folders)
{
    html_add(html, "<table class=\"folders\">\n<tr><th>%s</th>", html_label(html, LABEL_INBOX));
    add_count_heading(html, LABEL_WAITING);
    add_count_heading(html, LABEL_WORKING);
    add_count_heading(html, LABEL_DONE);
    add_count_heading(html, LABEL_FAILED);
    html_add(html, "</tr>\n");
    for (guint i = 0; i < folders->len; i++) {
        const FolderStatus *folder = folders->pdata[i];
        html_add(html, "<tr><td class=\"name\">");
        html_add_name(html, folder->inbox);
        html_add(html, "</td>");
        html_add_count(html, folder->waiting, false);
        html_add_count(html, folder->working, false);
        html_add_count(html, folder->done, false);
        html_add_count(html, folder->failed, true);
        html_add(html, "</tr>\n");
        if (folder->fault.error != 0) {
            add_fault(html, &folder->fault);
        }
    }
    html_add(html, "</table>\n");
}

static void add_waiting(Html *html, const FolderStatus *folder)
{
    const GArray *files = folder->waiting_files;
    if (files == NULL || files->len == 0) {
        return;
    }
    html_add(html, "<h2>%s <span class=\"minor\">", html_label(html, LABEL_WAITING));
    html_add_name(html, folder->inbox);
    html_add(html, "</span></h2>\n<table class=\"waiting\">\n");
    for (guint i = 0; i < files->len; i++) {
        const WaitingFile *file = &g_array_index(files, WaitingFile, i);
        html_add(html, "<tr><td class=\"name\">");
        html_add_name(html, file->name);
        html_add(html, "</td><td>%s</td><td class=\"when minor\">",
                 words_waiting(html->language, file->why));
        html_add_time(html, LABEL_SHORT_DATE_FORMAT, file->since);
        html_add(html, "</td></tr>\n");
    }
    if (folder->waiting > files->len) {
        html_add(html, "<tr><td colspan=\"3\" class=\"minor\">%s: %" PRIu64 "</td></tr>\n",
                 html_label(html, LABEL_MORE_WAITING), folder->waiting - files->len);
    }
    html_add(html, "</table>\n");
}

static void add_orders(Html *html, const GPtrArray *orders)
{
    if (orders->len == 0) {
        return;
    }
    html_add(html, "<h2>%s</h2>\n<table class=\"orders\">\n<tr><th>%s</th>",
             html_label(html, LABEL_ORDERS), html_label(html, LABEL_CONTACT_SHEET));
    html_add(html, "<th class=\"when\">%s</th>", html_label(html, LABEL_CLOSED));
    add_count_heading(html, LABEL_DONE);
    add_count_heading(html, LABEL_FAILED);
    html_add(html, "</tr>\n");
    for (guint i = 0; i < orders->len; i++) {
        const ClosedOrder *order = orders->pdata[i];
        html_add(html, "<tr><td class=\"name\"><a href=\"");
        html_add_address(html, order->sheet);
        html_add(html, "\">");
        html_add_name(html, order->name);
        html_add(html, "</a></td><td class=\"when minor\">");
        html_add_time(html, LABEL_SHORT_DATE_FORMAT, order->closed);
        html_add(html, "</td>");
        html_add_count(html, order->converted, false);
        html_add_count(html, order->quarantined, true);
        html_add(html, "</tr>\n");
    }
    html_add(html, "</table>\n");
}

GString *report_status_page(const StatusPage *page)
{
    Html html = html_begin(page->language, words_label(page->language, LABEL_STATUS_TITLE), false);
    add_banner(&html, page);
    add_folders(&html, page->folders);
    for (guint i = 0; i < page->folders->len; i++) {
        add_waiting(&html, page->folders->pdata[i]);
    }
    add_orders(&html, page->orders);
    html_add_refusals(&html, page->refusals);
    html_add(&html, "<h2>%s</h2>\n", html_label(&html, LABEL_RECENT));
    if (page->pictures->len == 0) {
        html_add(&html, "<p class=\"minor\">%s</p>\n", html_label(&html, LABEL_NO_PICTURES));
    }
    html_add_pictures(&html, page->pictures);
    return html_end(&html);
}
