/* Renaming and copying that never replace a file. Failures give false, with errno. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* One atomic rename. EINVAL on NFS and FUSE, which cannot promise not to replace. */
bool rename_strictly(int from_directory, const char *from, int to_directory, const char *to);

/* Puts a folder's names on disk. */
bool sync_directory(int directory);

/* For a file that is ours alone. It works on NFS and FUSE too, and across filesystems. */
bool move_own_file(int from_directory, const char *from, int to_directory, const char *to);

/* Copies with its time, by way of the hidden name `draft`. It is on disk before it has its name. */
bool copy_into_place(int source, int directory, const char *draft, const char *name);

/* Each writes a new file with its folder's access, in place of any of that name. */
bool copy_draft(int source, int directory, const char *draft, bool durably);
bool write_draft(int directory, const char *draft, const void *data, size_t size, bool durably);
