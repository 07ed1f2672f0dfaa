/* One rename where that can be had; else a link or a copy, and then a careful removal. */
#include "watcher/files/handover.h"

#include "watcher/files/beneath.h"
#include "watcher/files/move.h"
#include "watcher/files/names.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

static bool is_as_stamped(const Handover *handover, int directory, const char *name)
{
    Stamp stamp;
    AUTO_CLOSE int fd = open_file_beneath(directory, name);
    return fd >= 0 && probe_writer(fd) != WRITER_PRESENT && stamp_take(fd, "", &stamp) &&
           stamp_alike(&stamp, handover->stamp);
}

/* Under another name, if a newer file has taken its own. */
static bool put_back(const Handover *handover, int directory, const char *name)
{
    for (uint32_t copy = 1;; copy++) {
        g_autofree char *old =
            copy == 1 ? g_strdup(handover->from) : name_numbered(handover->from, copy, 0);
        bool is_back = move_own_file(directory, name, handover->from_directory, old);
        if (is_back || errno != EEXIST) {
            return is_back;
        }
    }
}

static bool cancel(void)
{
    errno = ECANCELED;
    return false;
}

/* An unlink by name could take a new scan of that name, so the file is first made ours alone. */
static bool remove_source(const Handover *handover)
{
    int directory = handover->from_directory;
    if (!sync_directory(handover->to_directory) ||
        renameat(directory, handover->from, directory, handover->hidden) != 0) {
        return errno == ENOENT;
    }
    if (is_as_stamped(handover, directory, handover->hidden)) {
        return unlinkat(directory, handover->hidden, 0) == 0 && sync_directory(directory);
    }
    return put_back(handover, directory, handover->hidden) &&
           unlinkat(handover->to_directory, handover->to, 0) == 0 && cancel();
}

static bool duplicate(const Handover *handover)
{
    if (linkat(handover->from_directory, handover->from, handover->to_directory, handover->to, 0) ==
        0) {
        return true;
    }
    AUTO_CLOSE int source = open_file_beneath(handover->from_directory, handover->from);
    return source >= 0 &&
           copy_into_place(source, handover->to_directory, handover->hidden, handover->to);
}

bool handover_make(const Handover *handover)
{
    if (rename_strictly(handover->from_directory, handover->from, handover->to_directory,
                        handover->to)) {
        return is_as_stamped(handover, handover->to_directory, handover->to) ||
               (put_back(handover, handover->to_directory, handover->to) && cancel());
    }
    return (errno == EXDEV || errno == EINVAL) && duplicate(handover) && remove_source(handover);
}

static bool has_duplicate(const Handover *handover, const char *name)
{
    AUTO_CLOSE int source = open_file_beneath(handover->from_directory, name);
    AUTO_CLOSE int copy = open_file_beneath(handover->to_directory, handover->to);
    uint64_t one, other;
    return source >= 0 && copy >= 0 && digest_take(source, &one) && digest_take(copy, &other) &&
           one == other;
}

bool handover_mend(const Handover *handover, bool *is_back)
{
    int directory = handover->from_directory;
    unlinkat(handover->to_directory, handover->hidden, 0);
    if (name_exists(directory, handover->hidden)) {
        *is_back = !has_duplicate(handover, handover->hidden);
        return *is_back ? put_back(handover, directory, handover->hidden)
                        : unlinkat(directory, handover->hidden, 0) == 0;
    }
    Stamp stamp;
    if (stamp_take(directory, handover->from, &stamp) && stamp_alike(&stamp, handover->stamp)) {
        *is_back = !has_duplicate(handover, handover->from);
        return *is_back || remove_source(handover);
    }
    *is_back = !name_exists(handover->to_directory, handover->to);
    return true;
}
