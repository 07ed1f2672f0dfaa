/* This process's private folder, for the converters' scratch space and unpacked zips. */
#pragma once

#include "watcher/fault.h"

typedef struct {
    char *path;
    int fd; /* locked, so that a workspace left by a killed process can be told */
} Workspace;

/* Makes one in `parent`, or in $TMPDIR if that is NULL. */
Workspace *workspace_new(const char *parent, Fault *fault);

/* Removes it, with all that it holds. */
void workspace_free(Workspace *workspace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workspace, workspace_free)

/* Removes what killed processes left beside it. Only for a parent that is ours alone. */
void workspace_sweep(const Workspace *workspace);

/* Opens a private folder in it, making whatever is missing; -1 with errno. */
int workspace_open(const Workspace *workspace, const char *name);

void workspace_remove(const Workspace *workspace, const char *name);
