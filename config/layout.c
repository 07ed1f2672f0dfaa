/* Compares every pair of a config's paths, as they really lie once symlinks are followed. */
#include "config/layout.h"

#include "config/mistake.h"

#include <string.h>

enum { MOST_SYMLINKS = 40 };

typedef enum {
    ROLE_INBOX,
    ROLE_OUTBOX,
    ROLE_SOURCES, /* quarantine and originals */
    ROLE_OWN,     /* reports, state and the config itself */
} Role;

typedef struct {
    Role role;
    const char *key;
    const char *path;
    char *real;
} Place;

static char *resolve(const char *path, int *links_left)
{
    if (g_str_equal(path, "/")) {
        return g_strdup(path);
    }
    g_autofree char *parent = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *real_parent = resolve(parent, links_left);
    g_autofree char *here = g_canonicalize_filename(name, real_parent);
    g_autofree char *target = g_file_read_link(here, NULL);
    if (target == NULL || --*links_left < 0) {
        return g_steal_pointer(&here);
    }
    g_autofree char *followed = g_canonicalize_filename(target, real_parent);
    return resolve(followed, links_left);
}

char *layout_real_path(const char *path)
{
    return resolve(path, &(int){MOST_SYMLINKS});
}

static void place_clear(void *place)
{
    g_free(((Place *)place)->real);
}

static void add_place(GArray *places, Role role, const char *key, const char *path)
{
    if (path != NULL) {
        Place place = {role, key, path, layout_real_path(path)};
        g_array_append_val(places, place);
    }
}

static GArray *list_places(const Config *config)
{
    GArray *places = g_array_new(false, false, sizeof(Place));
    g_array_set_clear_func(places, place_clear);
    for (guint i = 0; i < config->folders->len; i++) {
        const FolderConfig *folder = config->folders->pdata[i];
        add_place(places, ROLE_INBOX, "inbox", folder->inbox);
        add_place(places, ROLE_OUTBOX, "outbox", folder->outbox);
        add_place(places, ROLE_SOURCES, "quarantine", folder->quarantine);
        add_place(places, ROLE_SOURCES, "originals", folder->originals);
    }
    add_place(places, ROLE_OWN, "reports", config->reports);
    add_place(places, ROLE_OWN, "state", config->state);
    add_place(places, ROLE_OWN, "config", config->path);
    return places;
}

static bool holds(const char *outer, const char *inner)
{
    size_t length = g_str_equal(outer, "/") ? 0 : strlen(outer);
    return g_str_has_prefix(inner, outer) && (inner[length] == '\0' || inner[length] == '/');
}

/* What would go wrong, given that `outer` is or holds `inner`; NULL if nothing. */
static const char *harm(const Place *outer, const Place *inner, bool same)
{
    if (outer->role == ROLE_INBOX) {
        return inner->role == ROLE_INBOX ? "its files would be taken twice"
                                         : "plainjpg would feed on its own files";
    }
    if (inner->role == ROLE_INBOX && outer->role != ROLE_OWN) {
        return "a subfolder of the right name would feed the inbox";
    }
    if (same && outer->role == ROLE_OUTBOX && inner->role == ROLE_SOURCES) {
        return "sources would be mistaken for outputs";
    }
    return NULL;
}

bool layout_check(const Config *config, const char *culprits[2], GError **error)
{
    g_autoptr(GArray) list = list_places(config);
    const Place *places = &g_array_index(list, Place, 0);
    for (const Place *outer = places; outer < places + list->len; outer++) {
        for (const Place *inner = places; inner < places + list->len; inner++) {
            if (inner == outer || !holds(outer->real, inner->real)) {
                continue;
            }
            bool same = g_str_equal(outer->real, inner->real);
            const char *result = harm(outer, inner, same);
            if (result != NULL) {
                culprits[0] = inner->path;
                culprits[1] = outer->path;
                return mistake(error, "%s %s is %s %s %s, so %s", inner->key, inner->path,
                               same ? "the same folder as" : "inside", outer->key, outer->path,
                               result);
            }
        }
    }
    return true;
}
