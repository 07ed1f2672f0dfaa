/* The filesystems' quirks in moving a file. */
#include "watcher/files/move.h"

#include "watcher/files/access.h"
#include "watcher/files/beneath.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

bool rename_strictly(int from_directory, const char *from, int to_directory, const char *to)
{
    return renameat2(from_directory, from, to_directory, to, RENAME_NOREPLACE) == 0;
}

bool sync_directory(int directory)
{
    /* EINVAL: some network filesystems have no sync for folders, and need none. */
    return fsync(directory) == 0 || errno == EINVAL;
}

static bool discard(int directory, const char *draft)
{
    int error = errno;
    unlinkat(directory, draft, 0);
    errno = error;
    return false;
}

static bool rename_loosely(int from_directory, const char *from, int to_directory, const char *to)
{
    if (linkat(from_directory, from, to_directory, to, 0) == 0) {
        discard(from_directory, from);
        return true;
    }
    if (errno != EPERM && errno != EOPNOTSUPP && errno != ENOSYS) {
        return false;
    }
    /* With no links either, looking first is all that can be done. */
    if (name_exists(to_directory, to)) {
        errno = EEXIST;
        return false;
    }
    return renameat(from_directory, from, to_directory, to) == 0;
}

static bool rename_anywhere(int from_directory, const char *from, int to_directory, const char *to)
{
    return rename_strictly(from_directory, from, to_directory, to) ||
           (errno == EINVAL && rename_loosely(from_directory, from, to_directory, to));
}

bool move_own_file(int from_directory, const char *from, int to_directory, const char *to)
{
    if (rename_anywhere(from_directory, from, to_directory, to)) {
        return true;
    }
    AUTO_CLOSE int source = errno == EXDEV ? open_file_beneath(from_directory, from) : -1;
    if (source < 0 || !copy_into_place(source, to_directory, from, to) ||
        !sync_directory(to_directory)) {
        return false;
    }
    discard(from_directory, from);
    return true;
}

static int create_draft(int directory, const char *draft)
{
    unlinkat(directory, draft, 0);
    int fd = create_file(directory, draft);
    if (fd >= 0) {
        access_inherit(fd, directory);
    }
    return fd;
}

static bool close_draft(int *fd, int directory, const char *draft, bool durably)
{
    return ((!durably || fsync(*fd) == 0) && close(g_steal_fd(fd)) == 0) ||
           discard(directory, draft);
}

bool copy_draft(int source, int directory, const char *draft, bool durably)
{
    AUTO_CLOSE int copy = create_draft(directory, draft);
    struct stat status;
    if (copy < 0 || fstat(source, &status) != 0) {
        return discard(directory, draft);
    }
    off_t offset = 0;
    ssize_t count;
    do {
        count = sendfile(copy, source, &offset, 1U << 30);
    } while (count > 0);
    if (count < 0) {
        return discard(directory, draft);
    }
    futimens(copy, (struct timespec[]){status.st_atim, status.st_mtim});
    return close_draft(&copy, directory, draft, durably);
}

bool copy_into_place(int source, int directory, const char *draft, const char *name)
{
    return copy_draft(source, directory, draft, true) &&
           (rename_anywhere(directory, draft, directory, name) || discard(directory, draft));
}

bool write_draft(int directory, const char *draft, const void *data, size_t size, bool durably)
{
    AUTO_CLOSE int fd = create_draft(directory, draft);
    if (fd < 0) {
        return false;
    }
    for (size_t done = 0; done < size;) {
        ssize_t count = write(fd, (const char *)data + done, size - done);
        if (count < 0) {
            return discard(directory, draft);
        }
        done += (size_t)count;
    }
    return close_draft(&fd, directory, draft, durably);
}
