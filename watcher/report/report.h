/* The reports' HTML. These only make text: what to show, and where it goes, is the caller's. */
#pragma once

#include "config/config.h"
#include "watcher/outcome.h"
#include "watcher/status.h"

/* Each list is newest first, and of bounded length. */
typedef struct {
    Language language;
    int64_t now;
    bool running;        /* false on the page that a watcher leaves as it ends */
    GPtrArray *folders;  /* of FolderStatus */
    GPtrArray *pictures; /* of Outcome */
    GPtrArray *refusals; /* of Outcome */
    GPtrArray *orders;   /* of ClosedOrder */
} StatusPage;

GString *report_status_page(const StatusPage *page);

/* `files` holds every Outcome of the order, in any order. */
GString *report_contact_sheet(Language language, const ClosedOrder *order, const GPtrArray *files);
