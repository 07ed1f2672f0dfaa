/*
 * Runs `on_done` for each line that the journal holds for it, in order, on a thread of its own.
 * A line is removed only once its command has ended, so a crash may repeat one but loses none.
 */
#pragma once

#include "config/config.h"
#include "watcher/fault.h"

typedef struct Hooks Hooks;

Hooks *hooks_new(const char *journal_path, Fault *fault);

/* Starts it with these settings, or has it go on with them. */
void hooks_assign(Hooks *hooks, Config *config, const FolderConfig *settings);
void hooks_wake(Hooks *hooks);

/* Returns once all that waits has run, or any thread has interrupted it. Call it once. */
void hooks_finish(Hooks *hooks);

/* Leaves whatever cannot end within a moment for the next start. */
void hooks_interrupt(Hooks *hooks);

void hooks_free(Hooks *hooks);
