/* Finds an order a name that no earlier one has had, so that two customers' files never mix. */
#include "watcher/files/beneath.h"
#include "watcher/files/names.h"
#include "watcher/folder/orders/orders.h"
#include "watcher/journal/orders.h"
#include "watcher/lock.h"

#define DIR_FIELD "{dir}"

/* Inboxes may share an outbox, where an order that is open may have made no folder yet. */
static pthread_mutex_t open_labels_lock = PTHREAD_MUTEX_INITIALIZER;
static GHashTable *open_labels;

static uint64_t key_of(const Folder *folder, const char *label)
{
    g_autofree char *path = path_join(folder->settings->outbox, label);
    return name_key(path);
}

/* Whether the folder that an output's {dir} starts with is there. */
static bool is_in_outbox(Folder *folder, const Treatment *treatment, const char *label)
{
    for (guint i = 0; i < treatment->outputs->len; i++) {
        const char *template = g_array_index(treatment->outputs, Output, i).name;
        const char *field = strstr(template, DIR_FIELD);
        const char *end = field != NULL ? strchr(field, '/') : NULL;
        if (end == NULL) {
            continue;
        }
        g_autofree char *start = g_strdup_printf("%.*s/x.jpg", (int)(end - template), template);
        g_autofree char *date = name_today();
        g_autofree char *path =
            template_expand(start, &(NameFields){label, "x", "x", date, 1, 1, 1});
        g_autofree char *parent = path_parent(path);
        if (shelves_find(folder->shelves, folder->settings->outbox, parent) != NULL) {
            return true;
        }
    }
    return false;
}

typedef struct {
    Folder *folder;
    const char *name;
} Naming;

static bool copy_is_taken(uint32_t copy, void *context)
{
    const Naming *naming = context;
    Folder *folder = naming->folder;
    const FolderConfig *settings = folder->settings;
    g_autofree char *label = name_numbered_folder(naming->name, copy);
    bool is_taken = orders_have_label(folder->journal, label) ||
                    shelves_find(folder->shelves, settings->originals, label) != NULL ||
                    shelves_find(folder->shelves, settings->quarantine, label) != NULL ||
                    is_in_outbox(folder, &settings->treatment, label);
    for (guint i = 0; i < settings->rules->len && !is_taken; i++) {
        is_taken = is_in_outbox(folder, settings->rules->pdata[i], label);
    }
    HOLD(&open_labels_lock);
    return is_taken || (open_labels != NULL && is_tallied(open_labels, key_of(folder, label)));
}

char *label_take(Folder *folder, const char *name)
{
    g_autofree char *clean = name_clean(name);
    for (;;) {
        g_autofree char *label =
            name_numbered_folder(clean, name_free_copy(copy_is_taken, &(Naming){folder, clean}));
        HOLD(&open_labels_lock);
        open_labels = open_labels ?: g_hash_table_new(NULL, NULL);
        if (!is_tallied(open_labels, key_of(folder, label))) {
            tally(open_labels, key_of(folder, label), 1);
            return g_steal_pointer(&label);
        }
    }
}

void label_release(const Folder *folder, const char *label)
{
    HOLD(&open_labels_lock);
    if (open_labels != NULL) {
        tally(open_labels, key_of(folder, label), -1);
    }
}
