/* Buffered access to a source, for a reader that takes many small pieces that lie close together.
 */
#include "convert/formats/shared/window.h"

#include <glib.h>

enum { LEAST_CAPACITY = 1 << 17 };

static bool move(Job *job, Window *window, uint64_t offset, size_t size)
{
    uint64_t file_size = window->source->size;
    if (offset > file_size || size > file_size - offset) {
        return job_refuse(job, CAUSE_CUT_SHORT, "the picture data runs past the end of the file");
    }
    if (window->capacity < MAX(size, LEAST_CAPACITY)) {
        window->capacity = MAX(size, LEAST_CAPACITY);
        window->bytes = g_realloc(window->bytes, window->capacity);
    }
    bool backwards = offset < window->offset;
    window->offset = backwards ? offset - MIN(offset, window->capacity - size) : offset;
    window->size = (size_t)MIN(window->capacity, file_size - window->offset);
    return source_read(job, window->source, window->offset, window->bytes, window->size);
}

const uint8_t *window_at(Job *job, Window *window, uint64_t offset, size_t size)
{
    bool held = window->bytes && offset >= window->offset && size <= window->size &&
                offset - window->offset <= window->size - size;
    return held || move(job, window, offset, size) ? window->bytes + (offset - window->offset)
                                                   : NULL;
}

void window_clear(Window *window)
{
    g_clear_pointer(&window->bytes, g_free);
}
