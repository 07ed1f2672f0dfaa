/* A mutex held to the end of the scope. It is pthread's, since ThreadSanitizer cannot see GLib's.
 */
#pragma once

#include <pthread.h>

static inline void unlock_held(pthread_mutex_t **mutex)
{
    pthread_mutex_unlock(*mutex);
}

#define HOLD(mutex)                                                                                \
    __attribute__((cleanup(unlock_held), unused)) pthread_mutex_t *held_mutex = (mutex);           \
    pthread_mutex_lock(held_mutex)
