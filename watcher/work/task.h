/* One file's trip through a worker. Its finder leaves it alone from pushing until collecting. */
#pragma once

#include "config/config.h"
#include "convert/verdict.h"
#include "watcher/delivery/staging.h"
#include "watcher/files/stamp.h"
#include "watcher/files/workspace.h"

#include <stdatomic.h>

typedef enum {
    TASK_NOT_RUN, /* recalled, cancelled, or its source was no longer as it had been found */
    TASK_JUDGED,  /* see `verdict` */
    TASK_FAULT,   /* see `fault` */
} TaskEnd;

typedef struct {
    uint32_t page, output, width, height;
} StagedFile;

/* A file unpacked from a zip. It lies in the task's spool, named by its number. */
typedef struct {
    char *name;       /* as stored */
    Verdict *refusal; /* NULL unless it could not be unpacked */
} Unpacked;

typedef struct {
    uint64_t id;
    void *owner;
    Config *config; /* keeps `treatment` alive */
    const Treatment *treatment;
    Recipe recipe;
    Staging *staging[MAX_OUTPUTS];

    char *root; /* the source lies beneath it; if NULL, `path` is the user's own word */
    char *path;
    bool is_settled; /* it must still have `stamp`, and its digest is wanted */
    Stamp stamp;
    bool is_member; /* of a zip, so it may not be one */
    atomic_bool cancelled;

    TaskEnd end;
    Verdict verdict;
    Fault fault;
    uint64_t digest;
    uint32_t ms;
    GArray *staged;   /* of StagedFile */
    GArray *unpacked; /* of Unpacked */
    const Workspace *workspace;
} Task;

Task *task_new(Config *config, const Treatment *treatment, const char *root, const char *path);

/* Also removes whatever it still has staged or unpacked. */
void task_free(Task *task);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Task, task_free)

void task_discard_files(Task *task);

/* Stages every output under one root. */
bool task_stage_in(Task *task, Stagings *stagings, const char *root, Fault *fault);

char *task_staged_name(const Task *task, const StagedFile *file);

/* Its spool's name in the workspace. */
char *task_spool(const Task *task);

bool task_is_unpacked_zip(const Task *task);

/* Has each task in a set end soon, unless it has already. */
void tasks_cancel(GHashTable *tasks);
