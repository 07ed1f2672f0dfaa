/* A job list, read a little at a time so that each job starts as soon as its line has come. */
#pragma once

#include "watcher/batch/batch.h"

typedef struct {
    const char *name;
    int fd; /* -1 once it has ended */
    GString *unread;
    size_t line;
    bool has_mistakes;
} JobList;

/* "-" is stdin. False with errno. */
bool job_list_open(JobList *list, const char *path);

void job_list_clear(JobList *list);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(JobList, job_list_clear)

/* Reads once, and adds each whole line to the batch. A bad line fails alone. */
void job_list_read(JobList *list, Batch *batch);
