/* How files are shown on either page: pictures as cards, and refusals with their advice. */
#include "watcher/report/html.h"

#include <inttypes.h>
#include <string.h>

/* The notes that staff should act on before they print. */
static const uint32_t CAUTIONS = 1U << NOTE_PRINT_LOW_DPI | 1U << NOTE_PRINT_CROPPED |
                                 1U << NOTE_FROM_WEB_PAGE | 1U << NOTE_FONT_REPLACED |
                                 1U << NOTE_LINKED_PICTURE_MISSING;

/* The folder in small type, then the file's own name, after its number unless that is 0. */
static void add_path(Html *html, const char *path, guint number)
{
    const char *end_of_order = strchr(path, '/');
    if (html->is_sheet && end_of_order != NULL) {
        path = end_of_order + 1; /* the sheet's title names it */
    }
    const char *slash = strrchr(path, '/');
    if (slash != NULL) {
        g_autofree char *folder = g_strndup(path, (size_t)(slash - path));
        html_add(html, "<div class=\"minor\">");
        html_add_name(html, folder);
        html_add(html, "</div>");
    }
    html_add(html, "<div class=\"name\">");
    if (number > 0) {
        html_add(html, "<span class=\"minor\">%u.</span> ", number);
    }
    html_add_name(html, slash != NULL ? slash + 1 : path);
    html_add(html, "</div>");
}

static void add_notes(Html *html, Notes notes, uint32_t wanted, const char *style)
{
    notes.present &= wanted;
    g_auto(GStrv) sentences = words_notes(html->language, &notes);
    for (char **sentence = sentences; *sentence != NULL; sentence++) {
        html_add(html, "<div class=\"%s\">%s</div>", style, *sentence);
    }
}

/* The format, and the size of each output of the first page. */
static void add_facts(Html *html, const Outcome *outcome)
{
    uint32_t pages = MAX(outcome->verdict.pages, 1);
    html_add(html, "<div class=\"minor\">");
    html_add_name(html, outcome->verdict.format);
    if (pages > 1) {
        html_add(html, " · %" PRIu32 "%s", pages, html_label(html, LABEL_PAGES));
    }
    for (guint i = 0; i < (outcome->outputs->len + pages - 1) / pages; i++) {
        const Published *output = &g_array_index(outcome->outputs, Published, i);
        html_add(html, "%s %" PRIu32 "×%" PRIu32, i == 0 ? " →" : ",", output->width,
                 output->height);
    }
    html_add(html, "</div>");
}

static void add_card(Html *html, const Outcome *outcome, guint number)
{
    html_add(html, "<div class=\"card\"><div class=\"frame\">");
    if (outcome->thumbnail != NULL) {
        html_add(html, "<img alt=\"\" src=\"");
        html_add_address(html, outcome->thumbnail);
        html_add(html, "\">");
    }
    html_add(html, "</div>");
    add_path(html, outcome->name, number);
    add_facts(html, outcome);
    add_notes(html, outcome->verdict.notes, CAUTIONS, "note caution");
    add_notes(html, outcome->verdict.notes, ~CAUTIONS, "note");
    html_add(html, "</div>\n");
}

void html_add_pictures(Html *html, const GPtrArray *pictures)
{
    html_add(html, "<div class=\"cards\">\n");
    for (guint i = 0; i < pictures->len; i++) {
        add_card(html, pictures->pdata[i], html->is_sheet ? i + 1 : 0);
    }
    html_add(html, "</div>\n");
}

static void add_refusal(Html *html, const Outcome *outcome)
{
    Cause cause = outcome->verdict.cause;
    html_add(html, "<tr><td>");
    add_path(html, outcome->name, 0);
    html_add(html, "<span class=\"code bad\">%s</span> <span class=\"minor\">", cause_code(cause));
    html_add_time(html, LABEL_SHORT_DATE_FORMAT, outcome->ended);
    html_add(html, "</span></td><td>%s</td><td>%s</td></tr>\n",
             words_problem(html->language, cause), words_advice(html->language, cause));
}

void html_add_refusals(Html *html, const GPtrArray *refusals)
{
    if (refusals->len == 0) {
        return;
    }
    html_add(
        html,
        "<h2>%s</h2>\n<table class=\"refusals\">\n"
        "<tr><th style=\"width:24%%\">%s</th><th style=\"width:29%%\">%s</th><th>%s</th></tr>\n",
        html_label(html, LABEL_REFUSALS), html_label(html, LABEL_FILE),
        html_label(html, LABEL_PROBLEM), html_label(html, LABEL_ADVICE));
    for (guint i = 0; i < refusals->len; i++) {
        add_refusal(html, refusals->pdata[i]);
    }
    html_add(html, "</table>\n");
}

void html_add_count(Html *html, uint64_t count, bool alarming)
{
    const char *style = alarming ? " alarm" : "";
    html_add(html, "<td class=\"count%s\">%" PRIu64 "</td>", count == 0 ? " zero" : style, count);
}
