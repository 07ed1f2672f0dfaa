/* A worker's handle on its warm process, which leads a process group of its own. */
#pragma once

#include "watcher/files/workspace.h"

#include <stdint.h>
#include <sys/types.h>

typedef struct {
    const Workspace *workspace;
    char *scratch; /* its folder's name in the workspace */
    pid_t pid;     /* 0 while there is none */
    int control;
} Converter;

/* Forking alone saves loading every library again, but is safe only before any thread starts. */
typedef enum { START_BY_FORK, START_BY_EXEC } StartMethod;

/* False with errno. */
bool converter_start(Converter *converter, StartMethod method);

/* Ends it and all that it started. Returns its wait status. */
int converter_stop(Converter *converter);

/* What its job's processes have used so far. */
typedef struct {
    int64_t cpu_us;
    uint64_t memory;
    bool is_runnable; /* one of them wants a core, whether or not it gets one */
} Usage;

Usage converter_usage(const Converter *converter);
