/* Fills the canvas from a decoder's planes, by plain copying where they are JPEG's own already. */
#include "convert/colour/cicp.h"
#include "convert/render/canvas.h"

enum { NEUTRAL_CHROMA = 128 };

typedef struct {
    const Block *block;
    const Canvas *canvas;
    PlaneFormat format;
} Planes;

static bool is_grey(const Block *block)
{
    return block->planes[1] == NULL;
}

static PlaneFormat format_of(const Block *block)
{
    PlaneFormat format = {.wide = block->depth > 8,
                          .half_chroma = block->half_width_chroma && !is_grey(block)};
    if (block->matrix == MATRIX_INVERTED_INKS) {
        float step = -1.0F / UINT8_MAX;
        format.to_colour = (Affine){{{step, 0, 0, 1}, {0, step, 0, 1}, {0, 0, step, 1}}};
    } else {
        /* Grey is read as the same plane three times over. */
        cicp_matrix(is_grey(block) ? MATRIX_GBR : block->matrix, block->depth, block->limited_range,
                    &format.to_colour);
    }
    return format;
}

static void unpack_fourth(const Planes *planes, uint32_t x, uint32_t y, Run *run, size_t count)
{
    const Block *block = planes->block;
    const uint8_t *row = block->planes[3] + y * block->strides[3];
    bool ink = planes->canvas->page->model == MODEL_CMYK;
    float step = (ink ? -1.0F : 1.0F) / (float)((1U << block->fourth_depth) - 1);
    float *channel = run->channel[ink ? 3 : planes->canvas->colour->channels];
    for (size_t i = 0; i < count; i++) {
        uint16_t sample = block->fourth_depth > 8 ? ((const uint16_t *)row)[x + i] : row[x + i];
        channel[i] = (float)ink + step * (float)sample;
    }
}

static void unpack_block(const void *source, uint32_t x, uint32_t y, Run *run, size_t count)
{
    const Planes *planes = source;
    const Block *block = planes->block;
    const uint8_t *rows[3];
    uint16_t spare[3][RUN_LENGTH];
    for (int c = 0; c < 3; c++) {
        int plane = is_grey(block) ? 0 : c;
        bool narrow = plane > 0 && block->half_width_chroma;
        bool low = plane > 0 && block->half_height_chroma;
        rows[c] = block->planes[plane] + (y >> low) * block->strides[plane] +
                  ((size_t)x >> narrow << planes->format.wide);
        /* A kernel reads whole steps, which the decoder's row may not have. */
        if (count % KERNEL_STEP != 0) {
            memset(spare[c], 0, sizeof spare[c]);
            rows[c] = memcpy(spare[c], rows[c], (count + narrow) >> narrow << planes->format.wide);
        }
    }
    planes->canvas->kernels->unpack_planes(rows, &planes->format, run, count);
    if (block->planes[3] != NULL) {
        unpack_fourth(planes, x, y, run, count);
    }
}

static bool can_copy(const Canvas *canvas, const Block *block)
{
    bool half = canvas->picture.half_chroma;
    bool bt601 =
        block->matrix == MATRIX_BT601 || block->matrix == 5 || block->matrix == MATRIX_UNSPECIFIED;
    return canvas->colour->route == ROUTE_NONE && block->depth == 8 && !block->limited_range &&
           block->planes[3] == NULL &&
           (is_grey(block) ||
            (bt601 && block->half_width_chroma == half && (half || !block->half_height_chroma)));
}

static void average_rows(uint8_t *restrict to, const uint8_t *upper, const uint8_t *lower,
                         size_t count)
{
    /* Halves round up and down in turn, so that no tint builds up. */
    for (size_t x = 0; x < count; x++) {
        to[x] = (uint8_t)((upper[x] + lower[x] + (x & 1)) >> 1);
    }
}

static void copy_plane(const Picture *picture, const Block *block, Area area, int c)
{
    bool half = c > 0 && picture->half_chroma;
    size_t width = (area.width + half) >> half;
    for (uint32_t y = 0; y < area.height; y += 1 + half) {
        uint8_t *to = plane_row(&picture->planes[c], (area.top + y) >> half) + (area.left >> half);
        if (block->planes[c] == NULL) {
            memset(to, NEUTRAL_CHROMA, width);
        } else if (half && !block->half_height_chroma) {
            const uint8_t *upper = block->planes[c] + y * block->strides[c];
            average_rows(to, upper, y + 1 < area.height ? upper + block->strides[c] : upper, width);
        } else {
            memcpy(to, block->planes[c] + (y >> half) * block->strides[c], width);
        }
    }
}

void canvas_put(Canvas *canvas, const Block *block)
{
    const Plane *luma = &canvas->picture.planes[0];
    if (block->left >= luma->width || block->top >= luma->height) {
        return;
    }
    Area area = {block->left, block->top, MIN(block->width, luma->width - block->left),
                 MIN(block->height, luma->height - block->top)};
    if (can_copy(canvas, block)) {
        for (int c = 0; c < 3; c++) {
            copy_plane(&canvas->picture, block, area, c);
        }
    } else {
        canvas_paint(canvas, area, unpack_block, &(Planes){block, canvas, format_of(block)});
    }
}
