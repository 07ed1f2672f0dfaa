/* The progress bar and the closing summary of `plainjpg convert`. */
#pragma once

#include <stdint.h>

typedef struct {
    uint64_t total, converted, refused, failed;
    int64_t began;
} Progress;

/* Draws nothing unless stderr is a terminal. */
void progress_draw(const Progress *progress);

void progress_summarise(const Progress *progress);
