/* Packets with descriptors. */
#include "watcher/converter/protocol.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

typedef union {
    struct cmsghdr header;
    char bytes[CMSG_SPACE(MOST_FDS * sizeof(int))];
} Enclosure;

bool packet_send(int socket, const void *packet, size_t size, const int *fds, size_t fd_count)
{
    size_t count = 0;
    while (count < fd_count && fds[count] >= 0) {
        count++;
    }
    Enclosure enclosure = {.bytes = {0}};
    struct msghdr message = {.msg_iov = &(struct iovec){(void *)packet, size}, .msg_iovlen = 1};
    if (count > 0) {
        enclosure.header.cmsg_len = CMSG_LEN(count * sizeof(int));
        enclosure.header.cmsg_level = SOL_SOCKET;
        enclosure.header.cmsg_type = SCM_RIGHTS;
        memcpy(CMSG_DATA(&enclosure.header), fds, count * sizeof(int));
        message.msg_control = &enclosure;
        message.msg_controllen = CMSG_SPACE(count * sizeof(int));
    }
    /* Each side waits for its answer, so a full socket means a peer that has gone wrong. */
    return sendmsg(socket, &message, MSG_NOSIGNAL | MSG_DONTWAIT) == (ssize_t)size;
}

bool packet_receive(int socket, void *packet, size_t size, int *fds, size_t fd_count)
{
    Enclosure enclosure = {.bytes = {0}};
    struct msghdr message = {.msg_iov = &(struct iovec){packet, size}, .msg_iovlen = 1};
    if (fd_count > 0) {
        message.msg_control = &enclosure;
        message.msg_controllen = CMSG_LEN(fd_count * sizeof(int));
    }
    ssize_t received = TEMP_FAILURE_RETRY(recvmsg(socket, &message, MSG_CMSG_CLOEXEC));
    for (size_t i = 0; i < fd_count; i++) {
        fds[i] = -1;
        if (enclosure.header.cmsg_len >= CMSG_LEN((i + 1) * sizeof(int))) {
            memcpy(&fds[i], CMSG_DATA(&enclosure.header) + i * sizeof(int), sizeof(int));
        }
    }
    return received == (ssize_t)size && (message.msg_flags & MSG_TRUNC) == 0;
}
