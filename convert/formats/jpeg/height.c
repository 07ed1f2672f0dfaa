/*
 * A sheet-fed scanner learns the paper's length only at its end, and gives the height after the
 * picture, in a DNL marker. libjpeg reads the height from the frame header alone.
 */
#include "convert/formats/jpeg/decoder.h"

enum { DNL_AND_END_SIZE = 8, HEIGHT_SIZE = 2, FIRST_FRAME = 0xffc0, LAST_FRAME = 0xffc2 };

uint8_t *height_moved_to_header(Job *job, const Source *source)
{
    Cursor end = cursor_big(source->whole);
    cursor_seek(&end, source->size - DNL_AND_END_SIZE);
    if (!span_has(cursor_take(&end, 4), 0, SPAN_OF("\xff\xdc\0\4"))) {
        return NULL;
    }
    Cursor file = cursor_big(source->whole);
    cursor_take(&file, 2);
    for (uint16_t marker = cursor_u16(&file);
         !file.overrun && (marker < FIRST_FRAME || marker > LAST_FRAME);
         marker = cursor_u16(&file)) {
        cursor_take(&file, cursor_u16(&file) - 2U);
    }
    cursor_take(&file, 3); /* the header's length, and the depth */
    uint8_t *copy = cursor_left(&file) >= HEIGHT_SIZE ? job_allocate(job, source->size) : NULL;
    if (copy != NULL) {
        memcpy(copy, source->whole.data, source->size);
        memcpy(copy + file.at, source->whole.data + end.at, HEIGHT_SIZE);
    }
    return copy;
}
