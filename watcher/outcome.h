/* How a file or an order ended: what the log, the JSON line, reason files and reports all tell. */
#pragma once

#include "convert/verdict.h"

#include <glib.h>

typedef struct {
    char *path; /* absolute from `watch`; from `convert`, as it was given */
    uint32_t width, height;
} Published;

/* All text is valid UTF-8, but is the customer's: escape it for where it goes. */
typedef struct {
    char *source; /* likewise; a zip's member is ZIP/MEMBER */
    char *name;   /* its path in the inbox */
    Verdict verdict;
    GArray *outputs; /* of Published, page by page; empty if it was refused */
    char *thumbnail; /* a JPEG of up to 320 px, relative to the reports folder; or NULL */
    int64_t ended;   /* Unix time, in microseconds */
    uint32_t ms;
} Outcome;

Outcome *outcome_new(const char *source, const char *name);
void outcome_free(Outcome *outcome);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outcome, outcome_free)

void outcome_add_output(Outcome *outcome, const char *path, uint32_t width, uint32_t height);

typedef struct {
    char *name;  /* as in the outbox: "DCIM (2)" */
    char *sheet; /* its contact sheet's file name, beside index.html; or NULL */
    uint64_t converted, quarantined;
    int64_t closed; /* Unix time, in microseconds */
} ClosedOrder;

void closed_order_free(ClosedOrder *order);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClosedOrder, closed_order_free)
