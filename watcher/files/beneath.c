/* Opening, listing and removing without following symlinks. */
#include "watcher/files/beneath.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

void close_fd(int *fd)
{
    int error = errno;
    if (*fd >= 0) {
        close(*fd);
        *fd = -1;
    }
    errno = error;
}

int open_root(const char *path)
{
    return open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

int open_directory_beneath(int root, const char *path)
{
    g_auto(GStrv) names = g_strsplit(*path == '\0' ? "." : path, "/", -1);
    int directory = -1;
    for (char **name = names; *name != NULL; name++) {
        AUTO_CLOSE int parent = directory;
        if (g_str_equal(*name, "..")) {
            errno = ENOENT;
            return -1;
        }
        directory = openat(name == names ? root : parent, *name,
                           O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
        if (directory < 0) {
            break;
        }
    }
    return directory;
}

int open_parent_beneath(int root, const char *path)
{
    g_autofree char *parent = path_parent(path);
    return open_directory_beneath(root, parent);
}

int open_file_beneath(int root, const char *path)
{
    const char *name = path_name(path);
    AUTO_CLOSE int parent = name == path ? -1 : open_parent_beneath(root, path);
    int directory = name == path ? root : parent;
    struct stat status;
    if (directory == -1 || fstatat(directory, name, &status, AT_SYMLINK_NOFOLLOW) != 0) {
        return -1;
    }
    if (S_ISREG(status.st_mode)) {
        /* It may have been swapped since, so the open must not block, and is checked again. */
        AUTO_CLOSE int fd =
            openat(directory, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
        if (fd < 0 || fstat(fd, &status) != 0) {
            return -1;
        }
        if (S_ISREG(status.st_mode)) {
            return g_steal_fd(&fd);
        }
    }
    errno = ENOENT;
    return -1;
}

bool errno_is_absence(void)
{
    return errno == ENOENT || errno == ENOTDIR || errno == ELOOP;
}

int create_file(int directory, const char *name)
{
    return openat(directory, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
}

bool name_exists(int directory, const char *name)
{
    return fstatat(directory, name, &(struct stat){0}, AT_SYMLINK_NOFOLLOW) == 0;
}

bool directory_is_writable(int directory)
{
    return faccessat(directory, ".", W_OK | X_OK, AT_EACCESS) == 0;
}

DIR *list_directory(int directory)
{
    int fd = open_directory_beneath(directory, "");
    DIR *listing = fd < 0 ? NULL : fdopendir(fd);
    if (listing == NULL) {
        close_fd(&fd);
    }
    return listing;
}

struct dirent *next_entry(DIR *listing)
{
    struct dirent *entry;
    do {
        errno = 0;
        entry = readdir(listing);
    } while (entry && (g_str_equal(entry->d_name, ".") || g_str_equal(entry->d_name, "..")));

    struct stat status;
    if (entry != NULL && entry->d_type == DT_UNKNOWN &&
        fstatat(dirfd(listing), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0) {
        entry->d_type = IFTODT(status.st_mode);
    }
    return entry;
}

bool remove_contents(int directory)
{
    g_autoptr(DIR) listing = list_directory(directory);
    bool emptied = listing != NULL;
    for (struct dirent *entry; listing && (entry = next_entry(listing));) {
        emptied &= remove_tree(directory, entry->d_name);
    }
    return emptied;
}

bool remove_tree(int directory, const char *name)
{
    if (unlinkat(directory, name, 0) == 0 || errno == ENOENT) {
        return true;
    }
    AUTO_CLOSE int inner = open_directory_beneath(directory, name);
    if (inner >= 0) {
        remove_contents(inner);
    }
    return unlinkat(directory, name, AT_REMOVEDIR) == 0;
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *path_parent(const char *path)
{
    const char *slash = strrchr(path, '/');
    return g_strndup(path, slash ? (size_t)(slash - path) : 0);
}

char *path_join(const char *parent, const char *name)
{
    bool needs_slash = *parent != '\0' && *name != '\0' && !g_str_has_suffix(parent, "/");
    return g_strconcat(parent, needs_slash ? "/" : "", name, NULL);
}
