/* Files in $TMPDIR, for the libraries and programs that must be given a name. */
#include "convert/formats/shared/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

enum { BLOCK_SIZE = 1 << 18 };

bool scratch_append(Job *job, int fd, Span bytes)
{
    for (size_t done = 0; done < bytes.size;) {
        ssize_t written = write(fd, bytes.data + done, bytes.size - done);
        if (written < 0) {
            return job_fault(job, errno, "writing a working file");
        }
        done += (size_t)written;
    }
    return true;
}

ScratchFile *scratch_copy(Job *job, const Source *source, uint64_t offset, uint64_t size)
{
    /* Not g_get_tmp_dir(), which remembers the answer from before the converter was confined. */
    const char *folder = getenv("TMPDIR");
    g_autoptr(ScratchFile) path = g_build_filename(folder ?: "/tmp", "plainjpg-XXXXXX", NULL);
    int fd = mkostemp(path, O_CLOEXEC);
    if (fd < 0) {
        job_fault(job, errno, "making a working file");
        return NULL;
    }
    g_autofree uint8_t *block = g_malloc(BLOCK_SIZE);
    bool copied = true;
    for (uint64_t done = 0; copied && done < size; done += BLOCK_SIZE) {
        size_t length = (size_t)MIN(size - done, BLOCK_SIZE);
        copied = source_read(job, source, offset + done, block, length) &&
                 scratch_append(job, fd, (Span){block, length});
    }
    close(fd);
    return copied ? g_steal_pointer(&path) : NULL;
}

ScratchFile *scratch_write(Job *job, Span bytes)
{
    Source source = source_of_memory(bytes);
    return scratch_copy(job, &source, 0, bytes.size);
}

void scratch_remove(ScratchFile *file)
{
    unlink(file);
    g_free(file);
}
