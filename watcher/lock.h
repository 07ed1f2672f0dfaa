/* Threads and mutexes. They are pthread's, since ThreadSanitizer cannot see GLib's. */
#pragma once

#include <glib.h>
#include <pthread.h>

static inline pthread_t thread_start(void *(*run)(void *), void *data)
{
    pthread_t thread;
    int error = pthread_create(&thread, NULL, run, data);
    if (error != 0) {
        g_error("cannot start a thread: %s", g_strerror(error));
    }
    return thread;
}

static inline void unlock_held(pthread_mutex_t **mutex)
{
    pthread_mutex_unlock(*mutex);
}

/* Holds it to the end of the scope. */
#define HOLD(mutex)                                                                                \
    __attribute__((cleanup(unlock_held), unused)) pthread_mutex_t *held_mutex = (mutex);           \
    pthread_mutex_lock(held_mutex)
