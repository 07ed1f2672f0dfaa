/* Fills the canvas from a reader that gives interleaved rows. */
#include "convert/render/canvas.h"

enum { STRIP_BYTES = 192 * 1024, MOST_PIXEL_BYTES = 5 * sizeof(float) };

typedef struct {
    const Page *page;
    const Kernels *kernels;
    uint8_t *rows;
    size_t stride;
    uint32_t samples; /* in each pixel */
} Strip;

static void unpack_channel(const Strip *strip, const uint8_t *first, float *channel, size_t count)
{
    size_t step = strip->samples;
    switch (strip->page->sample) {
    case SAMPLE_U8:
        for (size_t x = 0; x < count; x++) {
            channel[x] = (float)first[x * step] * (1.0F / UINT8_MAX);
        }
        break;
    case SAMPLE_U16:
        for (size_t x = 0; x < count; x++) {
            channel[x] = (float)((const uint16_t *)first)[x * step] * (1.0F / UINT16_MAX);
        }
        break;
    case SAMPLE_F32:
        for (size_t x = 0; x < count; x++) {
            /* Infinity and NaN stop here. */
            float value = ((const float *)first)[x * step];
            channel[x] = value > -1e6F ? MIN(value, 1e6F) : 0;
        }
        break;
    }
}

static void unpack_row(const void *source, uint32_t x, uint32_t y, Run *run, size_t count)
{
    const Strip *strip = source;
    size_t size = page_sample_size(strip->page);
    const uint8_t *pixels = strip->rows + y * strip->stride + size * strip->samples * x;
    if (size == 1 && strip->samples <= 4) {
        strip->kernels->unpack_bytes(pixels, strip->samples, run, count);
        return;
    }
    for (uint32_t c = 0; c < strip->samples; c++) {
        unpack_channel(strip, pixels + c * size, run->channel[c], count);
    }
}

static void paint_strip(Canvas *canvas, const Strip *strip, Area area)
{
    if (strip->samples == 1 && strip->page->sample == SAMPLE_U8) {
        canvas_put(canvas, &(Block){.planes = {strip->rows},
                                    .strides = {strip->stride},
                                    .top = area.top,
                                    .width = area.width,
                                    .height = area.height,
                                    .depth = 8});
    } else {
        canvas_paint(canvas, area, unpack_row, strip);
    }
}

bool canvas_read_rows(Job *job, Page *page, Canvas *canvas)
{
    const Plane *luma = &canvas->picture.planes[0];
    Strip strip = {.page = page, .kernels = canvas->kernels};
    strip.samples = page_channels(page);
    strip.stride = page_sample_size(page) * strip.samples * luma->width;
    uint32_t rows = (uint32_t)round_up(MIN(STRIP_BYTES / strip.stride + 1, luma->height), 2);
    uint64_t bytes = (uint64_t)strip.stride * rows + (uint64_t)KERNEL_STEP * MOST_PIXEL_BYTES;
    strip.rows = job_allocate(job, bytes);
    if (strip.rows == NULL) {
        return false;
    }
    bool read = true;
    for (uint32_t top = 0; read && top < luma->height; top += rows) {
        Area area = {.top = top, .width = luma->width, .height = MIN(rows, luma->height - top)};
        read = page->read_rows(job, page, strip.rows, strip.stride, area.height);
        if (read) {
            paint_strip(canvas, &strip, area);
        }
    }
    free(strip.rows);
    job_release(job, bytes);
    return read;
}
