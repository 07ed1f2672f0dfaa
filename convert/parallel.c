/* Threads that last for one task. */
#include "convert/parallel.h"

#include <glib.h>
#include <pthread.h>

enum { MOST_THREADS = 16 };

uint32_t parallel_threads(const Job *job, uint32_t most)
{
    uint32_t wanted = MIN(job->request->threads, most);
    return CLAMP(wanted, 1, MOST_THREADS);
}

void parallel_run(const Job *job, uint32_t most, void *(*work)(void *shared), void *shared)
{
    pthread_t others[MOST_THREADS];
    uint32_t started = 0;
    while (started + 1 < parallel_threads(job, most) &&
           pthread_create(&others[started], NULL, work, shared) == 0) {
        started++;
    }
    work(shared);
    while (started > 0) {
        pthread_join(others[--started], NULL);
    }
}
