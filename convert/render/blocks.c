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

/* The samples of one plane for part of a row. A kernel reads whole steps, which the decoder's row
 * may not have, so a short run is copied. */
static const uint8_t *samples_at(const Block *block, int plane, uint32_t x, uint32_t y,
                                 size_t count, uint16_t spare[RUN_LENGTH])
{
    bool chroma = plane == 1 || plane == 2;
    bool narrow = chroma && block->half_width_chroma;
    bool low = chroma && block->half_height_chroma;
    bool wide = (plane == 3 ? block->fourth_depth : block->depth) > 8;
    const uint8_t *samples =
        block->planes[plane] + (y >> low) * block->strides[plane] + ((size_t)x >> narrow << wide);
    if (count % KERNEL_STEP == 0) {
        return samples;
    }
    memset(spare, 0, RUN_LENGTH * sizeof *spare);
    return memcpy(spare, samples, (count + narrow) >> narrow << wide);
}

static void unpack_block(const void *source, uint32_t x, uint32_t y, Run *run, size_t count)
{
    const Planes *planes = source;
    const Block *block = planes->block;
    const Canvas *canvas = planes->canvas;
    const uint8_t *rows[3];
    uint16_t spare[3][RUN_LENGTH];
    for (int c = 0; c < 3; c++) {
        rows[c] = samples_at(block, is_grey(block) ? 0 : c, x, y, count, spare[c]);
    }
    canvas->kernels->unpack_planes(rows, &planes->format, run, count);
    if (block->planes[3] != NULL) {
        bool ink = canvas->page->model == MODEL_CMYK;
        float step = (ink ? -1.0F : 1.0F) / (float)((1U << block->fourth_depth) - 1);
        canvas->kernels->unpack_plane(samples_at(block, 3, x, y, count, spare[0]),
                                      block->fourth_depth > 8, ink, step,
                                      run->channel[ink ? 3 : canvas->colour->channels], count);
    }
}

static bool has_canvas_form(const Canvas *canvas, const Block *block)
{
    bool half = canvas->picture.half_chroma;
    bool bt601 =
        block->matrix == MATRIX_BT601 || block->matrix == 5 || block->matrix == MATRIX_UNSPECIFIED;
    return block->depth == 8 && !block->limited_range && block->planes[3] == NULL &&
           (is_grey(block) ||
            (bt601 && block->half_width_chroma == half && (half || !block->half_height_chroma)));
}

static void average_rows(uint8_t *restrict to, const uint8_t *upper, const uint8_t *lower,
                         size_t count)
{
    typedef uint8_t Bytes __attribute__((vector_size(16), aligned(1), may_alias));
    /* Halves round up and down in turn, so that no tint builds up. */
    const Bytes odd = {0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1};
    size_t x = 0;
    for (; x + sizeof odd <= count; x += sizeof odd) {
        Bytes a = *(const Bytes *)(upper + x);
        Bytes b = *(const Bytes *)(lower + x);
        *(Bytes *)(to + x) = (a & b) + ((a ^ b) >> 1) + ((a ^ b) & odd);
    }
    for (; x < count; x++) {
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

/* A phone's photo has one chroma for four pixels, so its colour is converted once for the four.
 * The kernels' overrun must fall in the slack after a row, and not in the next block. */
static bool can_recolour(const Canvas *canvas, Area area)
{
    bool ends_row = area.left + area.width == canvas->picture.planes[0].width;
    return colour_is_gentle(canvas->colour) && canvas->picture.half_chroma &&
           area.height % 2 == 0 && area.width % (ends_row ? 2 : 2 * KERNEL_STEP) == 0;
}

static void recolour(const Canvas *canvas, Area area)
{
    const Plane *planes = canvas->picture.planes;
    Affine to_rgb;
    cicp_matrix(MATRIX_BT601, 8, false, &to_rgb);
    Run run;
    uint32_t end = (area.left + area.width) / 2;
    for (size_t y = area.top / 2; y < (area.top + area.height) / 2; y++) {
        for (size_t x = area.left / 2; x < end; x += RUN_LENGTH) {
            size_t count = MIN(RUN_LENGTH, end - x);
            Squares squares = {plane_row(&planes[0], 2 * y) + 2 * x,
                               plane_row(&planes[0], 2 * y + 1) + 2 * x,
                               plane_row(&planes[1], y) + x, plane_row(&planes[2], y) + x};
            canvas->kernels->unpack_squares(&squares, &to_rgb, &run, count);
            colour_apply(canvas->colour, canvas->kernels, &run, count);
            canvas->kernels->pack_squares(&run, &squares, count);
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
    bool srgb = canvas->colour->route == ROUTE_NONE;
    if (!has_canvas_form(canvas, block) || !(srgb || can_recolour(canvas, area))) {
        canvas_paint(canvas, area, unpack_block, &(Planes){block, canvas, format_of(block)});
        return;
    }
    for (int c = 0; c < 3; c++) {
        copy_plane(&canvas->picture, block, area, c);
    }
    if (!srgb) {
        recolour(canvas, area);
    }
}
