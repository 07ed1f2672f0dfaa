/* A format's reader. Each is one file that defines a Reader, and one row in readers.c. */
#pragma once

#include "convert/job.h"
#include "convert/source.h"

typedef struct {
    const char *format; /* "JPEG": the same in every language */
    uint32_t traits;
    bool stands_alone; /* not plain pixels, so never taken from inside another file */
    bool only_refuses; /* it knows what is no picture, so as to give the right advice */
    /* Tells by content, quickly. It may read past the head, and may call job_name_format(). */
    bool (*sniff)(Job *job, Source *source);
    /* Calls page_render() for each page, or refuses. */
    bool (*read)(Job *job, Source *source);
    /* Optional: the Debian package that this machine lacks for it, or NULL. */
    const char *(*missing_package)(void);
} Reader;

/* The first reader in the table that knows the content, or NULL. */
const Reader *reader_for(Job *job, Source *source);
