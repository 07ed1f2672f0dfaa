/*
 * Paths under a directory descriptor. Anyone in the shop can plant a symlink on the share, so
 * nothing here follows one. Failures give -1, NULL or false, with errno.
 */
#pragma once

#include <dirent.h>
#include <glib.h>
#include <stdbool.h>

/* Closes at the end of the scope, leaving errno as it was. */
#define AUTO_CLOSE __attribute__((cleanup(close_fd)))
void close_fd(int *fd);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DIR, closedir)

/* A configured folder: the one place where symlinks are followed. */
int open_root(const char *path);

/* `path` may be "", for `root` itself. */
int open_directory_beneath(int root, const char *path);

/* The folder that holds `path`. */
int open_parent_beneath(int root, const char *path);

/* A regular file, for reading. Anything else is ENOENT: a FIFO or device is never opened. */
int open_file_beneath(int root, const char *path);

/* Whether errno, after an open, says that there is no such file, rather than a fault. */
bool errno_is_absence(void);

/* A new private file, never one that was there. */
int create_file(int directory, const char *name);

bool name_exists(int directory, const char *name);

bool directory_is_writable(int directory);

DIR *list_directory(int directory);

/* The next entry but "." and "..", its d_type always known. At the end errno is 0. */
struct dirent *next_entry(DIR *listing);

bool remove_contents(int directory);
bool remove_tree(int directory, const char *name);

/* What follows the last "/", and a copy of what comes before it ("" if there is none). */
const char *path_name(const char *path);
char *path_parent(const char *path);

/* "a/b", or just "b" if `parent` is "". */
char *path_join(const char *parent, const char *name);
