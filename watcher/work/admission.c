/* A counted budget with a condition variable. */
#include "watcher/work/admission.h"

#include "watcher/lock.h"

#include <glib.h>

struct Admission {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    uint64_t budget, granted;
    unsigned running;                    /* jobs that hold memory and are not waiting for more */
    unsigned growing;                    /* jobs that hold memory and are waiting */
    uint64_t next_ticket, served_ticket; /* newcomers go in turn */
};

Admission *admission_new(uint64_t budget)
{
    Admission *admission = g_new0(Admission, 1);
    pthread_mutex_init(&admission->lock, NULL);
    pthread_cond_init(&admission->changed, NULL);
    admission->budget = budget;
    return admission;
}

void admission_free(Admission *admission)
{
    g_free(admission);
}

static bool has_room(const Admission *admission, uint64_t more)
{
    return admission->running == 0 || admission->granted + more <= admission->budget;
}

void admission_raise(Admission *admission, uint64_t *held, uint64_t wanted)
{
    wanted = MIN(wanted, admission->budget);
    if (wanted <= *held) {
        return;
    }
    HOLD(&admission->lock);
    if (*held == 0) {
        uint64_t ticket = admission->next_ticket++;
        while (ticket != admission->served_ticket || admission->growing > 0 ||
               !has_room(admission, wanted)) {
            pthread_cond_wait(&admission->changed, &admission->lock);
        }
        admission->served_ticket++;
    } else {
        admission->running--;
        admission->growing++;
        while (!has_room(admission, wanted - *held)) {
            pthread_cond_wait(&admission->changed, &admission->lock);
        }
        admission->growing--;
    }
    admission->running++;
    admission->granted += wanted - *held;
    *held = wanted;
    pthread_cond_broadcast(&admission->changed);
}

void admission_release(Admission *admission, uint64_t *held)
{
    HOLD(&admission->lock);
    admission->running -= *held > 0;
    admission->granted -= *held;
    *held = 0;
    pthread_cond_broadcast(&admission->changed);
}
