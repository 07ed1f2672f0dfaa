/* Shares one task among the cores that a job may use. */
#pragma once

#include "convert/job.h"

/*
 * Runs `work` on up to `most` threads, this one among them, and returns once all have ended. It
 * takes its parts from a shared counter, so that it is all done however few threads can start.
 */
void parallel_run(const Job *job, uint32_t most, void *(*work)(void *shared), void *shared);

/* How many threads that may be. */
uint32_t parallel_threads(const Job *job, uint32_t most);
