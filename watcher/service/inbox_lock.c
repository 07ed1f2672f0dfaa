/*
 * An abstract socket's name finds a watcher with another state folder; a lock in the state folder
 * finds one in another network namespace. The inbox itself may be deleted, or be remote.
 */
#include "watcher/service/inbox_lock.h"

#include "watcher/files/beneath.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

static char *lock_path(const char *state, const char *key)
{
    return g_strdup_printf("%s/lock-%s", state, key);
}

static bool take_name(InboxLock *lock, const char *key)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    g_snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "plainjpg/%s", key);
    lock->socket = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    return lock->socket >= 0 &&
           bind(lock->socket, (struct sockaddr *)&address, sizeof address) == 0;
}

bool inbox_lock_take(InboxLock *lock, const char *state, const char *key, Fault *fault)
{
    *lock = (InboxLock){-1, -1};
    g_autofree char *path = lock_path(state, key);
    if (!take_name(lock, key) || g_mkdir_with_parents(state, S_IRWXU) != 0) {
        return fault_set(fault, state);
    }
    lock->file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0644);
    if (lock->file < 0 || fcntl(lock->file, F_OFD_SETLK, &(struct flock){.l_type = F_WRLCK}) != 0) {
        errno = errno == EAGAIN ? EADDRINUSE : errno;
        return fault_set(fault, state);
    }
    return true;
}

void inbox_lock_release(InboxLock *lock)
{
    close_fd(&lock->socket);
    close_fd(&lock->file);
}

bool inbox_is_served(const char *state, const char *key)
{
    g_autofree char *path = lock_path(state, key);
    AUTO_CLOSE int file = open(path, O_RDONLY | O_CLOEXEC);
    struct flock lock = {.l_type = F_RDLCK};
    return file >= 0 && fcntl(file, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}
