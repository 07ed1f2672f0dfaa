/* The files in the reports folder. Losing one loses no picture, so none is synced to disk. */
#pragma once

#include "watcher/delivery/shelf.h"
#include "watcher/report/report.h"
#include "watcher/work/task.h"

/* Puts a page in place whole, over any older one. */
bool reports_write(Shelves *shelves, const char *reports, const char *name, const GString *html,
                   Fault *fault);

/* Does nothing if either is NULL. */
void reports_remove(Shelves *shelves, const char *reports, const char *path);

/* `key` and `id` keep the sheets of several inboxes apart. */
char *reports_sheet_name(const char *label, const char *key, int64_t id);

/* Adds an output for the reports' thumbnail, unless one of the recipe's will serve. */
void reports_want_thumbnail(Recipe *recipe);

/* A path in the reports folder; NULL if there are no reports. */
char *reports_thumbnail_name(const Task *task, const char *key);

/* Copies the task's thumbnail there, while it is still staged. `path` may be NULL. */
void reports_keep_thumbnail(Shelves *shelves, const Task *task, const char *path);
