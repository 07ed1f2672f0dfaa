/*
 * Finds the camera's own JPEG by searching for it. Each maker points to it in a different way, and
 * changes the way with new models, but a JPEG looks the same in all of them.
 */
#include "convert/formats/raw/raw.h"
#include "convert/formats/shared/text.h"

enum { BASELINE = 0xFFC0, PROGRESSIVE = 0xFFC2, FIRST_MARKER = 0xFFC0, SCAN = 0xFFDA };

/* The size of an 8-bit colour JPEG that begins here. Lossless JPEG is sensor data, and has none. */
static RawPreview measure(Span bytes)
{
    RawPreview preview = {0};
    Cursor file = cursor_big(span_from(bytes, 2));
    for (uint16_t marker = 0; marker != SCAN;) {
        marker = cursor_u16(&file);
        Cursor segment = cursor_big(cursor_take(&file, cursor_u16(&file) - 2U));
        if (marker < FIRST_MARKER || file.overrun) {
            return (RawPreview){0};
        }
        if (marker >= BASELINE && marker <= PROGRESSIVE && cursor_u8(&segment) == 8) {
            preview.height = cursor_u16(&segment);
            preview.width = cursor_u16(&segment);
        }
    }
    if (preview.width > 0) {
        Span scans = span_from(file.bytes, file.at);
        size_t end = bytes.size - scans.size + span_find(scans, SPAN_OF("\xFF\xD9")) + 2;
        preview.jpeg = span_first(bytes, end);
    }
    return preview;
}

/* Where the sensor's data that holds this offset ends; the offset itself if none does. */
static size_t skip_sensor_data(const TiffSurvey *survey, size_t offset)
{
    for (size_t i = 0; i < survey->directories->len; i++) {
        const TiffDirectory *directory = tiff_directory(survey, i);
        if (directory->is_sensor && offset >= directory->data_start &&
            offset < directory->data_end) {
            return (size_t)MIN(directory->data_end, SIZE_MAX);
        }
    }
    return offset;
}

RawPreview raw_find_preview(Span file, const TiffSurvey *survey)
{
    RawPreview largest = {0};
    for (size_t at = 0; at < file.size;) {
        at += span_find(span_from(file, at), SPAN_OF("\xFF\xD8\xFF"));
        size_t next = skip_sensor_data(survey, at);
        if (next == at) {
            RawPreview found = measure(span_from(file, at));
            if (found.width * found.height > largest.width * largest.height) {
                largest = found;
            }
            next += MAX(found.jpeg.size, 1);
        }
        at = next;
    }
    return largest;
}
