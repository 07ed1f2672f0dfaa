/* Opens, makes and syncs the folders that a batch delivers to. */
#include "watcher/delivery/shelf.h"

#include "watcher/files/access.h"
#include "watcher/files/beneath.h"
#include "watcher/files/move.h"
#include "watcher/files/names.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_INDEXES = 256 };

struct Shelves {
    Mounts *mounts;
    GHashTable *open;    /* "root//path" -> Shelf */
    GHashTable *indexes; /* full path -> NameIndex, kept between batches */
};

static void shelf_free(void *data)
{
    Shelf *shelf = data;
    if (shelf->claims != 0) {
        name_index_doubt(shelf->index);
    } else if (shelf->index_is_fresh) {
        name_index_settle(shelf->index, shelf->fd);
    }
    close_fd(&shelf->fd);
    g_free(shelf->path);
    g_free(shelf->full_path);
    g_free(shelf);
}

Shelves *shelves_new(Mounts *mounts)
{
    Shelves *shelves = g_new(Shelves, 1);
    *shelves = (Shelves){
        mounts,
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, shelf_free),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)name_index_free),
    };
    return shelves;
}

void shelves_free(Shelves *shelves)
{
    g_hash_table_unref(shelves->open);
    g_hash_table_unref(shelves->indexes);
    g_free(shelves);
}

static char *key_of(const char *root, const char *path)
{
    return g_strconcat(root, "//", path, NULL);
}

static Shelf *already_open(Shelves *shelves, const char *root, const char *path)
{
    g_autofree char *key = key_of(root, path);
    return g_hash_table_lookup(shelves->open, key);
}

static Shelf *add_shelf(Shelves *shelves, int fd, const char *root, const char *path)
{
    Shelf *shelf = g_new(Shelf, 1);
    *shelf = (Shelf){.fd = fd, .path = g_strdup(path), .full_path = path_join(root, path)};
    shelf->index = g_hash_table_lookup(shelves->indexes, shelf->full_path);
    if (shelf->index == NULL) {
        shelf->index = name_index_new();
        g_hash_table_insert(shelves->indexes, g_strdup(shelf->full_path), shelf->index);
    }
    g_hash_table_insert(shelves->open, key_of(root, path), shelf);
    return shelf;
}

static NameIndex *fresh_index(Shelf *shelf)
{
    if (!shelf->index_is_fresh) {
        name_index_refresh(shelf->index, shelf->fd);
        shelf->index_is_fresh = true;
    }
    return shelf->index;
}

/* By its exact name. */
static Shelf *enter(Shelves *shelves, const char *root, const Shelf *parent, const char *name)
{
    g_autofree char *path = path_join(parent->path, name);
    Shelf *shelf = already_open(shelves, root, path);
    int fd = shelf == NULL ? open_directory_beneath(parent->fd, name) : -1;
    return fd < 0 ? shelf : add_shelf(shelves, fd, root, path);
}

static Shelf *make_inside(Shelves *shelves, const char *root, Shelf *parent, const char *name)
{
    bool made = mkdirat(parent->fd, name, ACCESSPERMS) == 0;
    Shelf *shelf = made || errno == EEXIST ? enter(shelves, root, parent, name) : NULL;
    if (made && shelf != NULL) {
        access_inherit(shelf->fd, parent->fd);
        name_index_add(parent->index, name, true);
        parent->needs_sync = true;
    }
    return shelf;
}

static Shelf *step(Shelves *shelves, const char *root, Shelf *parent, const char *wanted, bool make)
{
    for (uint32_t copy = 1;; copy++) {
        g_autofree char *name = name_numbered_folder(wanted, copy);
        Shelf *shelf = enter(shelves, root, parent, name);
        if (shelf != NULL || !errno_is_absence()) {
            return shelf;
        }
        const char *spelling = name_index_folder(fresh_index(parent), name);
        shelf = spelling != NULL ? enter(shelves, root, parent, spelling) : NULL;
        if (shelf != NULL) {
            return shelf;
        }
        if (spelling != NULL ? !name_exists(parent->fd, name) : !shelf_is_taken(parent, name)) {
            return make ? make_inside(shelves, root, parent, name) : NULL;
        }
    }
}

static Shelf *walk(Shelves *shelves, const char *root, const char *path, bool make, Fault *fault)
{
    Shelf *shelf = already_open(shelves, root, "");
    if (shelf == NULL) {
        int fd = mounts_open(shelves->mounts, root, make);
        if (fd < 0) {
            fault_set(fault, root);
            return NULL;
        }
        shelf = add_shelf(shelves, fd, root, "");
    }
    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    for (char **name = names; *name != NULL && shelf != NULL; name++) {
        Shelf *parent = shelf;
        shelf = step(shelves, root, parent, *name, make);
        if (shelf == NULL) {
            fault_set(fault, parent->full_path);
        }
    }
    return shelf;
}

Shelf *shelves_open(Shelves *shelves, const char *root, const char *path, Fault *fault)
{
    return walk(shelves, root, path, true, fault);
}

Shelf *shelves_find(Shelves *shelves, const char *root, const char *path)
{
    g_auto(Fault) ignored = {0};
    return walk(shelves, root, path, false, &ignored);
}

bool shelves_sync(Shelves *shelves, Fault *fault)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, shelves->open);
    for (Shelf *shelf; g_hash_table_iter_next(&each, NULL, (void **)&shelf);) {
        if (shelf->needs_sync && !sync_directory(shelf->fd)) {
            return fault_set(fault, shelf->full_path);
        }
        shelf->needs_sync = false;
    }
    return true;
}

void shelves_close(Shelves *shelves)
{
    g_hash_table_remove_all(shelves->open);
    if (g_hash_table_size(shelves->indexes) > MOST_INDEXES) {
        g_hash_table_remove_all(shelves->indexes);
    }
}

bool shelf_is_writable(const Shelf *shelf, Fault *fault)
{
    return directory_is_writable(shelf->fd) || fault_set(fault, shelf->full_path);
}

bool shelf_is_taken(Shelf *shelf, const char *name)
{
    return name_index_has(fresh_index(shelf), name) || name_exists(shelf->fd, name);
}

void shelf_claim(Shelf *shelf, const char *name)
{
    name_index_add(fresh_index(shelf), name, false);
    shelf->claims++;
}

void shelf_filled(Shelf *shelf, const char *name)
{
    name_index_add(shelf->index, name, false);
    shelf->claims--;
    shelf->needs_sync = true;
}
