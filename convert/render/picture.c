/* Allocates pictures, and turns them upright a strip at a time, so that no second copy is held. */
#include "convert/render/picture.h"

#include "convert/kernels/kernels.h"

enum { TILE = 16, CACHE_LINE = 64 };
typedef uint8_t TileRow __attribute__((vector_size(TILE), aligned(1), may_alias));

size_t plane_stride(uint32_t width)
{
    /* An odd number of cache lines, so that a column does not fall in one cache set. */
    return round_up((size_t)width + PLANE_SLACK, CACHE_LINE) | CACHE_LINE;
}

bool picture_add_plane(Job *job, Picture *picture, int index, uint32_t width, uint32_t height)
{
    size_t stride = plane_stride(width);
    uint8_t *data = job_allocate(job, (uint64_t)stride * height);
    picture->planes[index] = (Plane){data, stride, width, height};
    picture->owners[index] = data != NULL ? job : NULL;
    return data != NULL;
}

bool picture_allocate(Job *job, uint32_t width, uint32_t height, bool half_chroma, Picture *picture)
{
    *picture = (Picture){.half_chroma = half_chroma};
    uint32_t chroma_width = (width + half_chroma) >> half_chroma;
    uint32_t chroma_height = (height + half_chroma) >> half_chroma;
    return picture_add_plane(job, picture, 0, width, height) &&
           picture_add_plane(job, picture, 1, chroma_width, chroma_height) &&
           picture_add_plane(job, picture, 2, chroma_width, chroma_height);
}

void picture_clear(Picture *picture)
{
    for (int c = 0; c < 3; c++) {
        const Plane *plane = &picture->planes[c];
        if (picture->owners[c] != NULL) {
            job_release(picture->owners[c], (uint64_t)plane->stride * plane->height);
            free(plane->data);
        }
    }
    *picture = (Picture){0};
}

Turn turn_of(uint8_t orientation)
{
    return (Turn){
        .flip_x = orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8,
        .flip_y = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7,
        .transpose = orientation >= 5,
    };
}

uint8_t orientation_of(Turn turn)
{
    static const uint8_t orientations[2][2][2] = {{{1, 2}, {4, 3}}, {{5, 8}, {6, 7}}};
    return orientations[turn.transpose][turn.flip_y][turn.flip_x];
}

static void copy_reversed(uint8_t *to, const uint8_t *from, size_t count)
{
    size_t x = 0;
    for (uint64_t bytes = 0; x + sizeof bytes <= count; x += sizeof bytes) {
        memcpy(&bytes, from + count - x - sizeof bytes, sizeof bytes);
        bytes = GUINT64_SWAP_LE_BE(bytes);
        memcpy(to + x, &bytes, sizeof bytes);
    }
    for (; x < count; x++) {
        to[x] = from[count - 1 - x];
    }
}

/* Four rounds of interleaving the upper half of the rows with the lower transpose a tile. */
static inline void transpose_tile(TileRow rows[TILE])
{
#pragma GCC unroll 4
    for (int round = 0; round < 4; round++) {
        TileRow mixed[TILE];
#pragma GCC unroll 8
        for (size_t i = 0; i < TILE / 2; i++) {
            TileRow a = rows[i];
            TileRow b = rows[i + TILE / 2];
            mixed[2 * i] = __builtin_shufflevector(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21,
                                                   6, 22, 7, 23);
            mixed[2 * i + 1] = __builtin_shufflevector(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28,
                                                       13, 29, 14, 30, 15, 31);
        }
        memcpy(rows, mixed, sizeof mixed);
    }
}

static uint32_t flipped(uint32_t index, uint32_t count, bool flip)
{
    return flip ? count - 1 - index : index;
}

static void copy_transposed(const Plane *plane, Turn turn, uint32_t first, uint32_t count,
                            const Plane *strip)
{
    uint32_t left = turn.flip_x ? plane->width - first - count : first;
    uint8_t *first_target = plane_row(strip, flipped(0, count, turn.flip_x));
    ptrdiff_t step = turn.flip_x ? -(ptrdiff_t)strip->stride : (ptrdiff_t)strip->stride;
    for (uint32_t x = 0; x < plane->height; x += TILE) {
        const uint8_t *sources[TILE];
        for (uint32_t i = 0; i < TILE; i++) {
            sources[i] = plane_row(plane, flipped(MIN(x + i, plane->height - 1), plane->height,
                                                  turn.flip_y)) +
                         left;
            __builtin_prefetch(sources[i] +
                               (turn.flip_y ? -2L : 2L) * TILE * (ptrdiff_t)plane->stride);
        }
        for (uint32_t y = 0; y < count; y += TILE) {
            TileRow rows[TILE];
#pragma GCC unroll 16
            for (uint32_t i = 0; i < TILE; i++) {
                rows[i] = *(const TileRow *)(sources[i] + y);
            }
            transpose_tile(rows);
            uint8_t *target = first_target + y * step + x;
#pragma GCC unroll 16
            for (uint32_t i = 0; i < TILE; i++) {
                if (y + i < count) {
                    *(TileRow *)(target + i * step) = rows[i];
                }
            }
        }
    }
}

void plane_copy_turned(const Plane *plane, Turn turn, uint32_t first, const Plane *strip)
{
    uint32_t width = turn.transpose ? plane->height : plane->width;
    uint32_t height = turn.transpose ? plane->width : plane->height;
    uint32_t count = MIN(strip->height, height - first);
    if (turn.transpose) {
        copy_transposed(plane, turn, first, count, strip);
    }
    for (uint32_t y = 0; y < count; y++) {
        uint8_t *row = plane_row(strip, y);
        if (!turn.transpose) {
            const uint8_t *stored = plane_row(plane, flipped(first + y, height, turn.flip_y));
            turn.flip_x ? copy_reversed(row, stored, width) : (void)memcpy(row, stored, width);
        }
        memset(row + width, row[width - 1], strip->width - width);
    }
    for (uint32_t y = count; y < strip->height; y++) {
        memcpy(plane_row(strip, y), plane_row(strip, count - 1), strip->width);
    }
}
