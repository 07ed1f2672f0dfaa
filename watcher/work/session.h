/* One file in a converter, seen from its worker: it answers requests and keeps the limits. */
#pragma once

#include "watcher/converter/process.h"
#include "watcher/work/admission.h"
#include "watcher/work/task.h"

typedef struct {
    Converter *converter;
    Admission *admission;
    Task *task;
    int source, profile;
    uint32_t cores;
    uint64_t memory_at_start; /* UINT64_MAX to run alone */
} Session;

/* Sets the task's end. */
void session_run(const Session *session);
