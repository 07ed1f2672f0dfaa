/* Reads a job's bytes from a file or from memory. */
#include "convert/source.h"

#include <errno.h>
#include <glib.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

static bool refuse_short(Job *job, const Source *source)
{
    return job_refuse(job, CAUSE_CUT_SHORT, "the file ends early, after %" PRIu64 " bytes",
                      source->size);
}

bool source_open(Job *job, int fd, Source *source)
{
    *source = (Source){.fd = fd};
    struct stat status;
    if (fstat(fd, &status) != 0) {
        return job_fault(job, errno, "reading the source");
    }
    source->size = (uint64_t)status.st_size;
    size_t size = MIN(source->size, SOURCE_HEAD_SIZE);
    source->owned = job_allocate(job, size);
    if (source->owned == NULL || !source_read(job, source, 0, source->owned, size)) {
        return false;
    }
    source->head = (Span){source->owned, size};
    return true;
}

Source source_of_memory(Span bytes)
{
    Span head = {bytes.data, MIN(bytes.size, SOURCE_HEAD_SIZE)};
    return (Source){.fd = -1, .size = bytes.size, .head = head, .whole = bytes};
}

void source_clear(Source *source)
{
    free(source->owned);
    *source = (Source){.fd = -1};
}

bool source_load(Job *job, Source *source)
{
    if (source->whole.size == source->size) {
        return true;
    }
    if (source->head.size == source->size) {
        source->whole = source->head;
        return true;
    }
    uint8_t *bytes = job_allocate(job, source->size);
    if (bytes == NULL || !source_read(job, source, 0, bytes, source->size)) {
        free(bytes);
        return false;
    }
    free(source->owned);
    source->owned = bytes;
    source->head.data = bytes;
    source->whole = (Span){bytes, source->size};
    return true;
}

void source_unload(Source *source)
{
    if (source->owned != NULL && source->whole.size > 0) {
        job_discard(source->owned + source->head.size, source->whole.size - source->head.size);
        source->whole = (Span){0};
    }
}

bool source_read(Job *job, const Source *source, uint64_t offset, void *into, size_t size)
{
    if (offset > source->size || size > source->size - offset) {
        return refuse_short(job, source);
    }
    if (source->whole.size > 0) {
        memcpy(into, source->whole.data + offset, size);
        return true;
    }
    for (size_t done = 0; done < size;) {
        ssize_t got = TEMP_FAILURE_RETRY(
            pread(source->fd, (uint8_t *)into + done, size - done, (off_t)(offset + done)));
        if (got <= 0) {
            return got == 0 ? refuse_short(job, source)
                            : job_fault(job, errno, "reading the source");
        }
        done += (size_t)got;
    }
    return true;
}

uint64_t source_zero_tail(Job *job, const Source *source, uint64_t most)
{
    uint8_t block[4096] = {0};
    uint64_t zeros = 0;
    most = MIN(most, source->size);
    while (zeros < most) {
        size_t size = MIN(most - zeros, sizeof block);
        if (!source_read(job, source, source->size - zeros - size, block, size)) {
            break;
        }
        for (; size > 0; size--, zeros++) {
            if (block[size - 1] != 0) {
                return zeros;
            }
        }
    }
    return zeros;
}
