/* Tells a share that has gone from a folder that is only missing. */
#include "watcher/files/mounts.h"

#include "config/layout.h"
#include "watcher/files/access.h"
#include "watcher/files/beneath.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <mntent.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#define ZFS_SUPER_MAGIC 0x2FC12FC1

struct Mounts {
    GHashTable *sightings;  /* path -> Sighting */
    GHashTable *real_paths; /* path -> where it led when it was first opened */
    void (*remember)(const char *, const Sighting *, void *);
    void *context;
};

static void sighting_free(void *sighting)
{
    g_free(((Sighting *)sighting)->mount_point);
    g_free(sighting);
}

Mounts *mounts_new(void (*remember)(const char *path, const Sighting *, void *), void *context)
{
    Mounts *mounts = g_new(Mounts, 1);
    *mounts =
        (Mounts){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, sighting_free),
                 g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free), remember, context};
    return mounts;
}

void mounts_free(Mounts *mounts)
{
    g_hash_table_unref(mounts->sightings);
    g_hash_table_unref(mounts->real_paths);
    g_free(mounts);
}

static bool is_mount_point(const char *path)
{
    struct statx status;
    return g_str_equal(path, "/") || (statx(AT_FDCWD, path, 0, 0, &status) == 0 &&
                                      (status.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0);
}

static void note_sighting(Mounts *mounts, const char *path, const Sighting *sighting)
{
    Sighting *copy = g_memdup2(sighting, sizeof *sighting);
    copy->mount_point = g_strdup(sighting->mount_point);
    g_hash_table_replace(mounts->sightings, g_strdup(path), copy);
}

static bool holds_something(const char *path)
{
    g_autoptr(DIR) listing = opendir(path);
    return listing != NULL && next_entry(listing) != NULL;
}

void mounts_recall(Mounts *mounts, const char *path, const Sighting *sighting)
{
    /* A folder that is full although its mount is gone was moved off the share for good. */
    if (is_mount_point(sighting->mount_point) || !holds_something(path)) {
        note_sighting(mounts, path, sighting);
    }
}

/* With nothing remembered, fstab is the only witness. */
static bool awaits_mount(const char *path)
{
    FILE *table = setmntent(_PATH_MNTTAB, "re");
    g_autofree char *inside = g_strconcat(path, "/", NULL);
    bool awaits = false;
    struct mntent entry;
    char text[4096];
    while (table != NULL && !awaits && getmntent_r(table, &entry, text, sizeof text) != NULL) {
        g_autofree char *prefix = g_build_filename(entry.mnt_dir, "/", NULL);
        awaits = g_str_has_prefix(inside, prefix) && !is_mount_point(entry.mnt_dir);
    }
    if (table != NULL) {
        endmntent(table);
    }
    return awaits && !holds_something(path);
}

static void learn(Mounts *mounts, const char *path, const struct stat *status)
{
    g_autofree char *mount_point = realpath(path, NULL);
    if (mount_point == NULL) {
        return;
    }
    while (!is_mount_point(mount_point)) {
        g_autofree char *inner = mount_point;
        mount_point = g_path_get_dirname(inner);
    }
    Sighting sighting = {mount_point, status->st_dev, status->st_ino};
    note_sighting(mounts, path, &sighting);
    if (mounts->remember != NULL) {
        mounts->remember(path, &sighting, mounts->context);
    }
}

static int open_making(const char *path)
{
    int fd = open_root(path);
    g_autofree char *parent_path = g_path_get_dirname(path);
    if (fd >= 0 || errno != ENOENT || g_str_equal(parent_path, path)) {
        return fd;
    }
    AUTO_CLOSE int parent = open_making(parent_path);
    bool made = parent >= 0 && mkdir(path, ACCESSPERMS) == 0;
    if (!made) {
        return errno == EEXIST ? open_root(path) : -1;
    }
    g_autofree char *name = g_path_get_basename(path);
    fd = open_directory_beneath(parent, name);
    struct stat status;
    /* The likes of /tmp are nobody's own folder, and no pattern for one. */
    if (fd >= 0 && fstat(parent, &status) == 0 && (status.st_mode & S_ISVTX) == 0) {
        access_inherit(fd, parent);
    }
    return fd;
}

static int open_mounted(Mounts *mounts, const char *path, bool make)
{
    const Sighting *last = g_hash_table_lookup(mounts->sightings, path);
    AUTO_CLOSE int fd = open_root(path);
    struct stat status;
    if (fd < 0 ? errno != ENOENT : fstat(fd, &status) != 0) {
        return -1;
    }
    if (fd >= 0 && last != NULL && last->device == status.st_dev && last->inode == status.st_ino) {
        return g_steal_fd(&fd);
    }
    if (last != NULL ? !is_mount_point(last->mount_point) : awaits_mount(path)) {
        errno = ENODEV;
        return -1;
    }
    if (fd < 0) {
        errno = ENOENT;
        fd = make ? open_making(path) : -1;
        if (fd < 0 || fstat(fd, &status) != 0) {
            return -1;
        }
    }
    learn(mounts, path, &status);
    return g_steal_fd(&fd);
}

int mounts_open(Mounts *mounts, const char *path, bool make)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *real = layout_real_path(absolute);
    const char *first = g_hash_table_lookup(mounts->real_paths, path);
    if (first != NULL && !g_str_equal(first, real)) {
        errno = EREMCHG;
        return -1;
    }
    int fd = open_mounted(mounts, path, make);
    if (fd >= 0 && first == NULL) {
        g_hash_table_insert(mounts->real_paths, g_strdup(path), g_steal_pointer(&real));
    }
    return fd;
}

void mounts_accept_links(Mounts *mounts)
{
    g_hash_table_remove_all(mounts->real_paths);
}

Filesystem filesystem_of(int fd)
{
    struct statfs status;
    switch (fstatfs(fd, &status) == 0 ? (uint32_t)status.f_type : 0) {
    case EXT4_SUPER_MAGIC:
    case XFS_SUPER_MAGIC:
    case BTRFS_SUPER_MAGIC:
    case TMPFS_MAGIC:
    case F2FS_SUPER_MAGIC:
    case ZFS_SUPER_MAGIC:
        return FILESYSTEM_LOCAL;
    case OVERLAYFS_SUPER_MAGIC:
        return FILESYSTEM_LAYERED;
    default:
        return FILESYSTEM_REMOTE;
    }
}

bool filesystem_same_file(Filesystem filesystem, const Stamp *a, const Stamp *b)
{
    return filesystem == FILESYSTEM_LOCAL ? stamp_same_file(a, b) : a->born == b->born;
}
