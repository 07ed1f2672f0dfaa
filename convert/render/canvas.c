/* Takes runs of stored pixels through colour and transparency into the canvas's planes. */
#include "convert/render/canvas.h"

static bool is_opaque(const float *alpha, size_t count)
{
    for (size_t x = 0; x < count; x++) {
        if (!(alpha[x] >= 0.9999F)) {
            return false;
        }
    }
    return true;
}

static void divide_by_alpha(Run *run, uint32_t channels, size_t count)
{
    for (size_t x = 0; x < count; x++) {
        float alpha = run->channel[channels][x];
        for (uint32_t c = 0; alpha > 0 && c < channels; c++) {
            run->channel[c][x] /= alpha;
        }
    }
}

static void make_srgb(Canvas *canvas, Run *run, size_t count)
{
    enum { ALPHA = 4 };
    uint32_t channels = canvas->colour->channels;
    bool clear = canvas->page->alpha != ALPHA_NONE && !is_opaque(run->channel[channels], count);
    if (clear) {
        if (canvas->page->alpha == ALPHA_PREMULTIPLIED) {
            divide_by_alpha(run, channels, count);
        }
        memmove(run->channel[ALPHA], run->channel[channels], sizeof run->channel[ALPHA]);
        atomic_store_explicit(&canvas->saw_transparency, true, memory_order_relaxed);
    }
    colour_apply(canvas->colour, canvas->kernels, run, count);
    if (clear) {
        canvas->kernels->lay_on_white(run->channel[ALPHA], run, count);
    }
    /* The last pixel of an odd row shares its chroma with itself. */
    for (int c = 0; count % 2 != 0 && c < 3; c++) {
        run->channel[c][count] = run->channel[c][count - 1];
    }
}

/* A kernel writes whole steps, which would spill into the next block: short runs go by a copy. */
static void pack(const Canvas *canvas, const Run runs[2], uint32_t x, uint32_t y, uint32_t rows,
                 size_t count)
{
    const Picture *picture = &canvas->picture;
    bool half = picture->half_chroma;
    uint8_t *targets[4] = {
        plane_row(&picture->planes[0], y) + x,
        plane_row(&picture->planes[0], y + rows - 1) + x,
        plane_row(&picture->planes[1], y >> half) + (x >> half),
        plane_row(&picture->planes[2], y >> half) + (x >> half),
    };
    uint8_t spare[4][RUN_LENGTH];
    bool whole = count % KERNEL_STEP == 0;
    uint8_t *const *to = whole ? targets : (uint8_t *[]){spare[0], spare[1], spare[2], spare[3]};
    canvas->kernels->pack_luma(&runs[0], to[0], count);
    if (half) {
        canvas->kernels->pack_luma(&runs[1], to[1], count);
        canvas->kernels->pack_half_chroma(runs, to[2], to[3], count);
    } else {
        canvas->kernels->pack_chroma(&runs[0], to[2], to[3], count);
    }
    for (int i = 0; !whole && i < 4; i++) {
        if (i != 1 || half) {
            memcpy(targets[i], spare[i], i < 2 ? count : (count + half) >> half);
        }
    }
}

void canvas_paint(Canvas *canvas, Area area, Unpack *unpack, const void *source)
{
    uint32_t together = canvas->picture.half_chroma ? 2 : 1;
    Run runs[2] = {0};
    for (uint32_t y = 0; y < area.height; y += together) {
        uint32_t rows = MIN(together, area.height - y);
        for (uint32_t x = 0; x < area.width; x += RUN_LENGTH) {
            size_t count = MIN(RUN_LENGTH, area.width - x);
            for (uint32_t row = 0; row < together; row++) {
                unpack(source, x, y + MIN(row, rows - 1), &runs[row], count);
                make_srgb(canvas, &runs[row], count);
            }
            pack(canvas, runs, area.left + x, area.top + y, rows, count);
        }
    }
}
