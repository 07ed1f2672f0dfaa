/* Makes, finds again and removes staging folders. */
#include "watcher/delivery/staging.h"

#include "watcher/files/beneath.h"
#include "watcher/files/junk.h"
#include "watcher/files/move.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define MARKER ".intact"

struct Stagings {
    Shelves *shelves;
    char *prefix;
    GPtrArray *live; /* of Staging */
};

Stagings *stagings_new(Shelves *shelves, const char *owner)
{
    Stagings *stagings = g_new(Stagings, 1);
    *stagings = (Stagings){shelves, g_strdup_printf(OWN_PREFIX "%s-", owner), g_ptr_array_new()};
    return stagings;
}

void stagings_free(Stagings *stagings)
{
    g_ptr_array_unref(stagings->live);
    g_free(stagings->prefix);
    g_free(stagings);
}

static Staging *track(Stagings *stagings, int fd, const char *root, const char *name)
{
    Staging *staging = g_new(Staging, 1);
    *staging = (Staging){fd, g_strdup(root), g_strdup(name), .users = 1, .all = stagings};
    g_ptr_array_add(stagings->live, staging);
    return staging;
}

/* With a NULL `name`, any under that root. */
static Staging *find_live(const Stagings *stagings, const char *root, const Shelf *top,
                          const char *name)
{
    for (guint i = stagings->live->len; i-- > 0;) {
        Staging *staging = stagings->live->pdata[i];
        if (g_str_equal(staging->root, root) &&
            (name == NULL || g_str_equal(staging->name, name)) &&
            name_exists(top->fd, staging->name) && name_exists(staging->fd, MARKER)) {
            return staging;
        }
    }
    return NULL;
}

Staging *stagings_acquire(Stagings *stagings, const char *root, Fault *fault)
{
    Shelf *top = shelves_open(stagings->shelves, root, "", fault);
    if (top == NULL) {
        return NULL;
    }
    Staging *live = find_live(stagings, root, top, NULL);
    if (live != NULL) {
        return staging_ref(live);
    }
    g_autofree char *name =
        g_strdup_printf("%s%08x%08x", stagings->prefix, g_random_int(), g_random_int());
    int fd = mkdirat(top->fd, name, S_IRWXU) == 0 ? open_directory_beneath(top->fd, name) : -1;
    AUTO_CLOSE int marker = fd >= 0 ? create_file(fd, MARKER) : -1;
    if (marker < 0) {
        fault_set(fault, root);
        close_fd(&fd);
        unlinkat(top->fd, name, AT_REMOVEDIR);
        return NULL;
    }
    return track(stagings, fd, root, name);
}

Staging *stagings_reopen(Stagings *stagings, const char *root, const char *name, Fault *fault)
{
    Shelf *top = shelves_open(stagings->shelves, root, "", fault);
    if (top == NULL) {
        return NULL;
    }
    Staging *live = find_live(stagings, root, top, name);
    if (live != NULL) {
        return staging_ref(live);
    }
    AUTO_CLOSE int fd = open_directory_beneath(top->fd, name);
    if (fd >= 0 && name_exists(fd, MARKER)) {
        return track(stagings, g_steal_fd(&fd), root, name);
    }
    if (!errno_is_absence()) {
        fault_set(fault, root);
    }
    return NULL;
}

bool stagings_sync(Stagings *stagings, Fault *fault)
{
    for (guint i = 0; i < stagings->live->len; i++) {
        Staging *staging = stagings->live->pdata[i];
        if (staging->needs_sync && !sync_directory(staging->fd)) {
            return fault_set(fault, staging->root);
        }
        staging->needs_sync = false;
    }
    return true;
}

bool stagings_sweep(Stagings *stagings, const char *root)
{
    const Shelf *top = shelves_find(stagings->shelves, root, "");
    g_autoptr(DIR) listing = top != NULL ? list_directory(top->fd) : NULL;
    for (struct dirent *entry; listing && (entry = next_entry(listing));) {
        if (g_str_has_prefix(entry->d_name, stagings->prefix) &&
            find_live(stagings, root, top, entry->d_name) == NULL) {
            remove_tree(top->fd, entry->d_name);
        }
    }
    return listing != NULL;
}

Staging *staging_ref(Staging *staging)
{
    staging->users++;
    return staging;
}

void staging_unref(Staging *staging)
{
    if (--staging->users > 0) {
        return;
    }
    if (!staging->must_stay) {
        unlinkat(staging->fd, MARKER, 0);
        remove_contents(staging->fd);
        g_autofree char *path = path_join(staging->root, staging->name);
        rmdir(path);
    }
    g_ptr_array_remove(staging->all->live, staging);
    close_fd(&staging->fd);
    g_free(staging->root);
    g_free(staging->name);
    g_free(staging);
}
