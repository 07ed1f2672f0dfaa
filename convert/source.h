/*
 * The bytes to convert: an open file, or memory, such as a picture found inside another file.
 * A file is read and never mapped, since a mapped file that shrinks kills its reader.
 */
#pragma once

#include "convert/cursor.h"
#include "convert/job.h"

enum { SOURCE_HEAD_SIZE = 16384 };

typedef struct {
    int fd; /* -1 for memory */
    uint64_t size;
    Span head;      /* the first SOURCE_HEAD_SIZE bytes, or all if there are fewer */
    Span whole;     /* empty until source_load() */
    uint8_t *owned; /* what source_clear() frees */
} Source;

bool source_open(Job *job, int fd, Source *source);
Source source_of_memory(Span bytes);
void source_clear(Source *source);

/* Reads all of it into `whole`. The head may move. */
bool source_load(Job *job, Source *source);

/* Undoes that, to make room. The head stays. */
void source_unload(Source *source);

/* Reads exactly `size` bytes. A range past the end refuses the job as cut short. */
bool source_read(Job *job, const Source *source, uint64_t offset, void *into, size_t size);

/* How many zero bytes end it, counting up to `most`: a broken Windows copy leaves such a tail. */
uint64_t source_zero_tail(Job *job, const Source *source, uint64_t most);
