/* One thing for `plainjpg convert` to do. */
#pragma once

#include "watcher/work/task.h"

#include <json-glib/json-glib.h>

typedef struct {
    char *path;   /* to open, as the user gave it */
    char *source; /* to tell the user: the same, or ZIP/MEMBER */
    char *name;   /* its clean path under -o; NULL in a job list, whose outputs are paths */
    Treatment treatment;
    JsonNode *id; /* a job list's own tag, or NULL */
    Task **zip;   /* counted; the unpacked zip that it is a member of, or NULL */
    uint32_t member;
} Item;

Item *item_new(const char *path, char *name, const Treatment *treatment);
void item_free(Item *item);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Item, item_free)

/* A counted hold on an unpacked zip: its spool goes with the last of its members. */
Task **zip_hold(Task *zip);
void zip_release(Task **zip);

/* Appends the items for a file or a tree; `outbox` is passed over. False if any is unreadable. */
bool items_add_path(GQueue *items, const char *path, bool keep_its_name, const char *outbox,
                    const FolderConfig *folder);

/* One line of a job list. With an error, the item serves only to say which job failed. */
Item *item_from_json(const char *line, const Treatment *defaults, GError **error);
