/* Runs the user's command for one JSON line. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    char **words;
    const char *directory;
    const char *input;
    int64_t time_limit;
    int interruption; /* once this can be read, the command has only a moment left */
} Command;

/* A failure is logged. False only if it was interrupted, and so should be run again. */
bool run_command(const Command *command);
