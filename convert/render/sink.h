/* Where a JPEG goes. */
#pragma once

#include "convert/cursor.h"

#include <errno.h>
#include <unistd.h>

typedef struct {
    int fd;        /* -1 only counts the bytes */
    uint64_t size; /* so far */
    int error;     /* the errno of the first write that failed */
} Sink;

static inline void sink_write(Sink *sink, Span bytes)
{
    sink->size += bytes.size;
    for (size_t done = 0; sink->fd >= 0 && sink->error == 0 && done < bytes.size;) {
        ssize_t written = TEMP_FAILURE_RETRY(write(sink->fd, bytes.data + done, bytes.size - done));
        if (written < 0) {
            sink->error = errno;
        }
        done += (size_t)written;
    }
}
