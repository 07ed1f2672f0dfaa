/* One watcher serves an inbox. The lock goes with its process, however that ends. */
#pragma once

#include "watcher/fault.h"

typedef struct {
    int socket, file;
} InboxLock;

/* EADDRINUSE if another watcher has it. This makes the state folder. */
bool inbox_lock_take(InboxLock *lock, const char *state, const char *key, Fault *fault);
void inbox_lock_release(InboxLock *lock);

bool inbox_is_served(const char *state, const char *key);
