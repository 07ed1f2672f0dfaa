/* The parts that both kinds of page share. All text goes through html_add(), which escapes it. */
#pragma once

#include "watcher/words/labels.h"

typedef struct {
    GString *text;
    Language language;
    bool is_sheet; /* a contact sheet; else the status page */
} Html;

/* The format is markup; each argument is escaped. */
__attribute__((format(printf, 2, 3))) void html_add(Html *html, const char *format, ...);

const char *html_label(const Html *html, Label label);
void html_add_time(Html *html, Label format, int64_t time);

/* Customers' text, such as a file's name. */
void html_add_name(Html *html, const char *name);

/* A relative path, as the value of an href or src. */
void html_add_address(Html *html, const char *path);

/* Up to the start of the page's own content. */
Html html_begin(Language language, const char *title, bool is_sheet);
GString *html_end(Html *html);

/* Each takes Outcomes. */
void html_add_pictures(Html *html, const GPtrArray *pictures);
void html_add_refusals(Html *html, const GPtrArray *refusals);

/* A table cell. An alarming count stands out unless it is zero. */
void html_add_count(Html *html, uint64_t count, bool alarming);
