/* What the journal knows of orders, and of the subfolders at the top of the inbox. */
#pragma once

#include "watcher/files/stamp.h"
#include "watcher/journal/database.h"
#include "watcher/outcome.h"

typedef struct {
    bool is_standing;
    int64_t order;      /* 0 unless one is open */
    char *label;        /* that order's */
    int64_t last_ended; /* when its last file did, in Unix microseconds */
} KnownSubfolder;

void subfolders_save(Database *journal, const char *name, const Stamp *stamp, bool is_standing,
                     int64_t order);
/* A standing one is found under a new name too. */
bool subfolders_find(Database *journal, const char *name, const Stamp *stamp,
                     KnownSubfolder *known);
void subfolders_delete(Database *journal, const char *name);
GStrv subfolders_names(Database *journal);

/* Returns the new order's id. */
int64_t orders_insert(Database *journal, const char *label);

char *orders_label(Database *journal, int64_t order);
bool orders_have_label(Database *journal, const char *label);

/* An array of the ids of the open orders. */
GArray *orders_open(Database *journal);

/* Whether a step is half taken for one of its files, or a zip of it is still in the inbox. */
bool orders_is_busy(Database *journal, int64_t order);

/* Its label and counts, as if it closed now. */
ClosedOrder *orders_sum_up(Database *journal, int64_t order);

void orders_save_closed(Database *journal, int64_t order, const ClosedOrder *closed);
void orders_delete(Database *journal, int64_t order);

/* Arrays of ClosedOrder: the newest that have sheets; and those that are now deleted. */
GPtrArray *orders_recent(Database *journal, uint32_t most);
GPtrArray *orders_forget(Database *journal, int64_t before);
