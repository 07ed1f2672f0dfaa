/*
 * One open file and a recipe in; plain JPEGs and a verdict out.
 *
 * This runs in a confined process that ends after one file. It may start threads and Ghostscript,
 * read fonts and libraries, and write in $TMPDIR. It cannot open /proc, /sys or a socket, signal
 * any process, or change a file's mode. Everything else comes through the Host.
 */
#pragma once

#include "convert/recipe.h"
#include "convert/verdict.h"

#include <stddef.h>

/* Call these from one thread at a time. The open functions return -1 with errno on failure. */
typedef struct {
    /* The job now needs this much memory in all. Returns once the machine can spare it. */
    void (*reserve_memory)(uint64_t bytes);
    /* A file for one JPEG, which the caller closes. A new page, from 0, restarts the clock. */
    int (*open_output)(uint32_t page, uint32_t output, uint32_t width, uint32_t height);
    /* A file for one member of a zip, which the caller closes. `name` is the stored bytes, with
     * "/" between folders; the watcher decodes and cleans it. */
    int (*open_member)(const char *name);
    /* The member last opened cannot be had: it is locked, damaged or packed in a way not read. */
    void (*refuse_member)(Cause cause, const char *detail);
} Host;

typedef struct {
    int source;       /* read with pread: its offset is shared */
    int cmyk_profile; /* an ICC file for untagged CMYK; -1 for the built-in one */
    uint32_t threads; /* the cores that this job may use: over 1 only while others are idle */
    const Recipe *recipe;
    const Host *host;
} ConvertRequest;

/* Unless the verdict is a success, whatever was written is to be thrown away. */
void convert_file(const ConvertRequest *request, Verdict *verdict);

/* Does ahead the set-up that each job would repeat, learning from those forked since its last call.
 * Starts no thread, so a fork is safe after. */
void convert_warm_up(void);

typedef struct {
    const char *formats;         /* "PDF, AI, EPS" */
    const char *missing_package; /* the Debian package to install; NULL if they can be read */
} DecoderStatus;

/* What this machine can read, a row for each reader. False past the last row. */
bool convert_decoder_status(size_t row, DecoderStatus *status);
