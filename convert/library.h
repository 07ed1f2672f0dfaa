/*
 * The libraries that bring dozens of others with them are loaded by the job that needs them. Linked
 * in, they would double the time that each run takes to start, and slow every fork.
 */
#pragma once

#include "convert/job.h"

typedef enum {
    LIBRARY_AVCODEC,
    LIBRARY_HEIF,
    LIBRARY_JXL,
    LIBRARY_RSVG,
    LIBRARY_VIPS,
    LIBRARY_COUNT,
} Library;

typedef struct {
    Library library;
    const char *const *names;
    void **pointers;
} Imports;

/* Defines `imports`, and `lib`, through which a file calls the functions once they are loaded. */
#define AS_POINTER(function) typeof(function) *(function);
#define AS_STRING(function) #function,
#define IMPORT(library, FUNCTIONS)                                                                 \
    static struct {                                                                                \
        FUNCTIONS(AS_POINTER)                                                                      \
    } lib;                                                                                         \
    static const Imports imports = {library, (const char *const[]){FUNCTIONS(AS_STRING) NULL},     \
                                    (void **)&lib}

bool library_load(Job *job, const Imports *imports);

/* The Debian package to install; NULL if the library is there. */
const char *library_missing_package(Library library);

/* Loads those that the children of this process have needed so far, to spare the next ones. */
void library_warm_up(void);
