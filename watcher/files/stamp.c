/* Stamps, the writer probe and content digests. */
#include "watcher/files/stamp.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

static int64_t nanoseconds(struct statx_timestamp time)
{
    /* Wraps for a year past 2262, which still tells one time from another. */
    return (int64_t)((uint64_t)time.tv_sec * 1000000000U + time.tv_nsec);
}

bool stamp_take(int fd, const char *name, Stamp *stamp)
{
    struct statx status;
    if (statx(fd, name, AT_EMPTY_PATH | AT_SYMLINK_NOFOLLOW | AT_STATX_FORCE_SYNC,
              STATX_BASIC_STATS | STATX_BTIME, &status) != 0) {
        return false;
    }
    *stamp = (Stamp){
        .inode = status.stx_ino,
        .born = status.stx_mask & STATX_BTIME ? nanoseconds(status.stx_btime) : 0,
        .size = status.stx_size,
        .modified = nanoseconds(status.stx_mtime),
        .changed = nanoseconds(status.stx_ctime),
    };
    return true;
}

bool stamp_same_file(const Stamp *a, const Stamp *b)
{
    return a->inode == b->inode && a->born == b->born;
}

bool stamp_alike(const Stamp *a, const Stamp *b)
{
    return a->born == b->born && a->size == b->size && a->modified == b->modified;
}

bool stamp_untouched(const Stamp *a, const Stamp *b)
{
    return a->inode == b->inode && stamp_alike(a, b);
}

bool stamp_equal(const Stamp *a, const Stamp *b)
{
    return stamp_untouched(a, b) && a->changed == b->changed;
}

Writer probe_writer(int fd)
{
    if (fcntl(fd, F_SETLEASE, F_RDLCK) != 0) {
        return errno == EAGAIN ? WRITER_PRESENT : WRITER_UNKNOWN;
    }
    /* Never held: under a lease, FTP uploads fail and Samba stalls. */
    fcntl(fd, F_SETLEASE, F_UNLCK);
    return WRITER_NONE;
}

bool digest_take(int fd, uint64_t *digest)
{
    XXH3_state_t state;
    XXH3_64bits_reset(&state);
    uint8_t block[65536];
    off_t offset = 0;
    ssize_t count;
    while ((count = pread(fd, block, sizeof block, offset)) > 0) {
        XXH3_64bits_update(&state, block, (size_t)count);
        offset += count;
    }
    *digest = XXH3_64bits_digest(&state);
    return count == 0;
}
