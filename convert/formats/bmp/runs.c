/* BMP's run-length coding, RLE8 and RLE4. Pixels that it skips keep the palette's first colour. */
#include "convert/formats/bmp/bmp.h"
#include "convert/formats/shared/ending.h"
#include "convert/formats/shared/text.h"

enum { END_OF_ROW, END_OF_PICTURE, SKIP };

typedef struct {
    const BmpHeader *header;
    uint8_t *indices;
    uint64_t x, y;
} Pen;

/* Paints `count` pixels from `bytes`, which repeat. */
static void paint(Pen *pen, Span bytes, size_t count)
{
    const Page *page = &pen->header->page;
    bool nibbles = pen->header->compression == BMP_RLE4;
    for (size_t i = 0; bytes.size > 0 && i < count; i++, pen->x++) {
        uint8_t byte = bytes.data[(nibbles ? i / 2 : i) % bytes.size];
        if (pen->x < page->width && pen->y < page->height) {
            uint8_t nibble = i % 2 ? byte & 0xF : byte >> 4;
            pen->indices[pen->y * page->width + pen->x] = nibbles ? nibble : byte;
        }
    }
}

bool bmp_expand_runs(Job *job, const Source *source, const BmpHeader *header, uint8_t *indices)
{
    Cursor data = cursor_little(span_from(source->whole, (size_t)header->pixels_offset));
    Pen pen = {.header = header, .indices = indices};
    bool is_painted = false;
    while (cursor_left(&data) >= 2) {
        uint8_t count = cursor_u8(&data);
        uint8_t code = cursor_u8(&data);
        if (count > 0) {
            paint(&pen, (Span){&code, 1}, count);
        } else if (code == END_OF_PICTURE) {
            return true;
        } else if (code == END_OF_ROW) {
            pen.x = 0;
            pen.y++;
        } else if (code == SKIP) {
            pen.x += cursor_u8(&data);
            pen.y += cursor_u8(&data);
        } else {
            size_t size = header->compression == BMP_RLE4 ? (code + 1U) / 2 : code;
            paint(&pen, cursor_take(&data, size + size % 2), code);
        }
        is_painted |= pen.y + 1 == header->page.height && pen.x >= header->page.width;
    }
    /* Some writers leave the end mark out, but then no more than one end of row follows. */
    if (source_zero_tail(job, source, 4) == 4) {
        return ending_refuse_zeros(job);
    }
    return is_painted || job_refuse(job, CAUSE_CUT_SHORT, "the runs end before the picture does");
}
