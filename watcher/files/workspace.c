/* Makes and clears away workspaces. */
#include "watcher/files/workspace.h"

#include "watcher/files/beneath.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>

#define PREFIX "plainjpg-work-"

Workspace *workspace_new(const char *parent, Fault *fault)
{
    /* Not g_get_tmp_dir(), which would keep its answer for the converters forked later. */
    if (parent == NULL) {
        const char *chosen = g_getenv("TMPDIR");
        parent = chosen != NULL && *chosen != '\0' ? chosen : P_tmpdir;
    }
    /* Shared with other starters; it keeps a sweep away until the new folder is locked. */
    AUTO_CLOSE int guard = open_root(parent);
    flock(guard, LOCK_SH | LOCK_NB);
    g_autofree char *path = g_build_filename(parent, PREFIX "XXXXXX", NULL);
    int fd = g_mkdtemp(path) != NULL ? open_root(path) : -1;
    if (fd < 0) {
        fault_set(fault, parent);
        return NULL;
    }
    flock(fd, LOCK_EX);
    return g_memdup2(&(Workspace){g_steal_pointer(&path), fd}, sizeof(Workspace));
}

void workspace_free(Workspace *workspace)
{
    AUTO_CLOSE int fd = open_root(workspace->path);
    remove_contents(fd);
    rmdir(workspace->path);
    close_fd(&workspace->fd);
    g_free(workspace->path);
    g_free(workspace);
}

void workspace_sweep(const Workspace *workspace)
{
    g_autofree char *parent = g_path_get_dirname(workspace->path);
    g_autoptr(DIR) listing = opendir(parent);
    if (listing == NULL || flock(dirfd(listing), LOCK_EX | LOCK_NB) != 0) {
        return;
    }
    for (struct dirent *entry; (entry = next_entry(listing));) {
        if (g_str_has_prefix(entry->d_name, PREFIX)) {
            AUTO_CLOSE int other = open_directory_beneath(dirfd(listing), entry->d_name);
            if (flock(other, LOCK_EX | LOCK_NB) == 0) {
                remove_tree(dirfd(listing), entry->d_name);
            }
        }
    }
}

int workspace_open(const Workspace *workspace, const char *name)
{
    g_autofree char *path = path_join(workspace->path, name);
    return g_mkdir_with_parents(path, S_IRWXU) == 0 ? open_root(path) : -1;
}

void workspace_remove(const Workspace *workspace, const char *name)
{
    AUTO_CLOSE int fd = open_root(workspace->path);
    remove_tree(fd, name);
}
