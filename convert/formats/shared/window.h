/* Buffered access to a source, for a reader that takes many small pieces that lie close together.
 */
#pragma once

#include "convert/source.h"

#include <glib.h>

typedef struct {
    const Source *source;
    uint8_t *bytes;
    uint64_t offset;
    size_t size, capacity;
} Window;

/* These bytes, valid until the next call; NULL once the verdict is set. Works either way along. */
const uint8_t *window_at(Job *job, Window *window, uint64_t offset, size_t size);

void window_clear(Window *window);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Window, window_clear)
