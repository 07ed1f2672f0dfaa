/* The rows of a Photoshop file's merged picture, stored plainly or with PackBits. */
#include "convert/formats/psd/psd.h"
#include "convert/formats/shared/ending.h"

enum { STORED, PACKED, SLACK = 128 /* lets a run be copied whole, without measuring it */ };

static bool index_rows(Job *job, const Source *source, uint32_t count, PsdPlanes *planes)
{
    const PsdHeader *header = planes->header;
    size_t width = header->is_large ? 4 : 2;
    uint64_t rows = (uint64_t)header->page.height * header->channels;
    uint64_t used = (uint64_t)header->page.height * count;
    g_auto(Window) window = {.source = source};
    const uint8_t *table = window_at(job, &window, planes->start, (size_t)(rows * width));
    if (!table || !job_reserve(job, (used + 1) * sizeof(uint64_t))) {
        return false;
    }
    planes->row_offsets = g_new(uint64_t, used + 1);
    Cursor lengths = cursor_big((Span){table, (size_t)(rows * width)});
    uint64_t offset = planes->row_offsets[0] = planes->start + rows * width;
    for (uint64_t row = 1; row <= rows; row++) {
        offset += cursor_number(&lengths, width);
        if (row <= used) {
            planes->row_offsets[row] = offset;
        }
    }
    return offset <= source->size ||
           job_refuse(job, CAUSE_CUT_SHORT, "the merged picture runs past the end of the file");
}

bool psd_planes_open(Job *job, const Source *source, const PsdHeader *header, uint32_t count,
                     PsdPlanes *planes)
{
    planes->header = header;
    planes->row_size = ((size_t)header->page.width * header->depth + 7) / 8;
    planes->start = header->merged_offset + 2;
    for (uint32_t i = 0; i < count; i++) {
        planes->windows[i].source = source;
    }
    uint8_t field[2];
    if (!source_read(job, source, header->merged_offset, field, sizeof field) ||
        !job_reserve(job, 2ULL * count * planes->row_size)) {
        return false;
    }
    unsigned compression = field[0] << 8 | field[1];
    if (compression == STORED) {
        uint64_t size = (uint64_t)planes->row_size * header->page.height;
        /* A picture that is really all zeros ends where the file does. */
        if (ending_of_content(job, source) <= planes->start &&
            planes->start + size * header->channels < source->size) {
            return ending_refuse_zeros(job);
        }
        return ending_check_rows(job, source, planes->start, planes->start + size * count,
                                 planes->row_size);
    }
    if (compression != PACKED) {
        return job_refuse(job, compression <= 3 ? CAUSE_UNSUPPORTED_FORM : CAUSE_DAMAGED,
                          "the merged picture has compression %u", compression);
    }
    planes->unpacked = g_malloc(count * (planes->row_size + SLACK));
    return index_rows(job, source, count, planes);
}

/* True if the runs fill the row. `row` has SLACK bytes to spare. */
static bool unpack_bits(Span packed, uint8_t *row, size_t size)
{
    Cursor runs = cursor_big(packed);
    size_t filled = 0;
    while (filled < size && cursor_left(&runs) >= 2) {
        uint8_t code = cursor_u8(&runs);
        if (code > 128) {
            memset(row + filled, cursor_u8(&runs), SLACK);
            filled += 257U - code;
        } else if (code < 128) {
            Span literal = cursor_take(&runs, code + 1U);
            if (literal.size > 0) {
                memcpy(row + filled, literal.data, literal.size);
            }
            filled += literal.size;
        }
    }
    return filled >= size;
}

const uint8_t *psd_planes_row(Job *job, PsdPlanes *planes, uint32_t plane, uint32_t y)
{
    Window *window = &planes->windows[plane];
    uint64_t index = (uint64_t)plane * planes->header->page.height + y;
    if (!planes->row_offsets) {
        return window_at(job, window, planes->start + index * planes->row_size, planes->row_size);
    }
    size_t size = (size_t)(planes->row_offsets[index + 1] - planes->row_offsets[index]);
    const uint8_t *packed = window_at(job, window, planes->row_offsets[index], size);
    uint8_t *row = planes->unpacked + plane * (planes->row_size + SLACK);
    if (packed && unpack_bits((Span){packed, size}, row, planes->row_size)) {
        return row;
    }
    ending_refuse_undecodable(job, window->source,
                              "a packed row is shorter than the picture is wide");
    return NULL;
}

void psd_planes_clear(PsdPlanes *planes)
{
    for (size_t i = 0; i < PSD_MAX_PLANES; i++) {
        window_clear(&planes->windows[i]);
    }
    g_free(planes->row_offsets);
    g_free(planes->unpacked);
}
