/* What can be told of a file from outside: which one it is, whether it changed, who writes it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Times are Unix nanoseconds. */
typedef struct {
    uint64_t inode;
    int64_t born; /* 0 where it is not kept. It tells a file from one that reuses its inode. */
    uint64_t size;
    int64_t modified, changed;
} Stamp;

typedef enum { WRITER_NONE, WRITER_PRESENT, WRITER_UNKNOWN } Writer;

/* Asks a remote server afresh. `name` may be "", for the descriptor itself. */
bool stamp_take(int fd, const char *name, Stamp *stamp);

bool stamp_equal(const Stamp *a, const Stamp *b);
bool stamp_same_file(const Stamp *a, const Stamp *b);

/* The same file and not written to, though it may have been renamed. */
bool stamp_untouched(const Stamp *a, const Stamp *b);

/* The same, but blind to the inode number, which a remote mount may make up afresh. */
bool stamp_alike(const Stamp *a, const Stamp *b);

/* Whether anyone on this machine has it open for writing. Needs its owner or CAP_LEASE. */
Writer probe_writer(int fd);

/* A hash of the content: it tells a change of bytes from a change of times. */
bool digest_take(int fd, uint64_t *digest);
