/*
 * A fault for as long as it holds something up. It is logged as it starts and as it ends, however
 * many files meet it. They try again one at a time, so that a full disk does not keep every core
 * converting the same pictures; when one gets through, all follow.
 */
#pragma once

#include "watcher/folder/state.h"

#define RETRY_INTERVAL (2 * SECOND)

/* Has a slot hold this fault's trouble, or none if `fault` is NULL or clear. */
void trouble_set(Folder *folder, Trouble **slot, const Fault *fault);

/* The entry waits to be tried again. */
void trouble_hold(Folder *folder, Entry *entry, const Fault *fault);

/* It is past whatever held it, if anything did. */
void trouble_release(Folder *folder, Entry *entry);

/* The fault that has lasted longest; NULL if all is well. */
const Fault *trouble_oldest(const Folder *folder);
