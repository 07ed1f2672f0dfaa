/* How one file ended: what the log, the JSON line, a reason file and the reports all tell. */
#pragma once

#include "convert/verdict.h"

#include <glib.h>

typedef struct {
    char *path; /* absolute */
    uint32_t width, height;
} Published;

/* All text is valid UTF-8, but is the customer's: escape it for where it goes. */
typedef struct {
    char *source; /* absolute; a zip's member is ZIP/MEMBER */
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
