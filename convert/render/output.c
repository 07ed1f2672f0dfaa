/* Sizes the canvas for one output, fits it within max_bytes, and writes it. */
#include "convert/render/output.h"

#include "convert/render/resample.h"
#include "convert/render/writer.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <unistd.h>

enum {
    SMALL_PICTURE_PIXELS = 1000 * 1000,
    HIGH_QUALITY = 95,
    /* For max_bytes. Below the first, fewer pixels look better; but a print must keep its size. */
    LEAST_QUALITY = 60,
    LEAST_PRINT_QUALITY = 10,
    LEAST_SIDE = 16,
};

bool wants_full_chroma(uint64_t pixels, uint32_t quality)
{
    return pixels <= SMALL_PICTURE_PIXELS || quality >= HIGH_QUALITY;
}

/* One axis of a layout, from a plane of the canvas to a plane of the output. */
static Axis plane_axis(Axis axis, uint32_t crop, double stored_per_sample, bool half, bool flip)
{
    /* The odd chroma sample belongs at the far edge of the upright picture. */
    double shift = half && flip && axis.size % 2 != 0 ? axis.step : 0;
    return (Axis){.size = (axis.size + half) >> half,
                  .origin = (axis.origin + crop - shift) / stored_per_sample,
                  .step = axis.step * (1 + half) / stored_per_sample};
}

static bool is_copy(Axis axis, uint32_t source_size)
{
    return axis.step == 1 && axis.origin >= 0 && axis.origin == floor(axis.origin) &&
           axis.origin + axis.size <= source_size;
}

static bool size_plane(Job *job, Rendering *rendering, int c)
{
    const Page *page = rendering->page;
    const Plane *whole = &rendering->canvas->planes[c];
    Plane *to = &rendering->sized.planes[c];
    Turn turn = turn_of(page->orientation);
    bool half = c > 0 && rendering->sized.half_chroma;
    uint32_t stored_per_sample = page->reduction << (c > 0 && rendering->canvas->half_chroma);
    /* What was cropped off must not show in a print's border. */
    uint32_t left = page->crop_left / stored_per_sample;
    uint32_t top = page->crop_top / stored_per_sample;
    const Plane *from = &(Plane){plane_row(whole, top) + left, whole->stride, whole->width - left,
                                 whole->height - top};
    Axis x = plane_axis(rendering->sized_layout.x, page->crop_left % stored_per_sample,
                        stored_per_sample, half, turn.flip_x);
    Axis y = plane_axis(rendering->sized_layout.y, page->crop_top % stored_per_sample,
                        stored_per_sample, half, turn.flip_y);
    if (is_copy(x, from->width) && is_copy(y, from->height)) {
        *to = (Plane){plane_row(from, (size_t)y.origin) + (size_t)x.origin, from->stride, x.size,
                      y.size};
        return true;
    }
    const uint8_t white[3] = {255, 128, 128};
    return picture_add_plane(job, &rendering->sized, c, x.size, y.size) &&
           resample(job, from, x, y, white[c], to);
}

static bool make_sized(Job *job, Rendering *rendering, const Layout *layout, uint32_t quality)
{
    bool shrinks = fmin(layout->x.step, layout->y.step) > rendering->page->reduction;
    bool half_chroma = !wants_full_chroma((uint64_t)layout->x.size * layout->y.size, quality) ||
                       (rendering->canvas->half_chroma && !shrinks);
    if (layout_same_pixels(layout, &rendering->sized_layout) &&
        rendering->sized.half_chroma == half_chroma) {
        return true;
    }
    picture_clear(&rendering->sized);
    rendering->sized.half_chroma = half_chroma;
    rendering->sized_layout = *layout;
    return size_plane(job, rendering, 0) && size_plane(job, rendering, 1) &&
           size_plane(job, rendering, 2);
}

static void upright_size(const Page *page, const Layout *layout, uint32_t *width, uint32_t *height)
{
    bool transpose = turn_of(page->orientation).transpose;
    *width = transpose ? layout->y.size : layout->x.size;
    *height = transpose ? layout->x.size : layout->y.size;
}

static void encode(const Rendering *rendering, const Output *output, uint32_t quality, Sink *sink)
{
    uint32_t width;
    uint32_t height;
    upright_size(rendering->page, &output->layout, &width, &height);
    uint16_t dpi =
        output->layout.dpi > 0 ? (uint16_t)fmin(fmax(round(output->layout.dpi), 1), UINT16_MAX) : 0;
    g_autoptr(GBytes) exif =
        output->spec->exif ? exif_for_output(rendering->exif, width, height, dpi) : NULL;
    Metadata metadata = {dpi, exif};
    if (output->keeps_data) {
        write_kept(rendering->page->kept, &metadata, sink);
    } else {
        Frame frame = {&rendering->sized, turn_of(rendering->page->orientation), quality};
        write_picture(rendering->job, &frame, &metadata, sink);
    }
}

static uint64_t size_at(const Rendering *rendering, const Output *output, uint32_t quality)
{
    Sink counter = {.fd = -1};
    encode(rendering, output, quality, &counter);
    return counter.size;
}

/* Lowers `quality` as little as will do, and where that is not enough, the output's size. */
static bool fit_max_bytes(Job *job, Rendering *rendering, Output *output, uint32_t *quality)
{
    uint64_t most = output->spec->max_bytes;
    if (size_at(rendering, output, *quality) <= most) {
        return true;
    }
    if (output->keeps_data) {
        output->keeps_data = false;
        return make_sized(job, rendering, &output->layout, *quality) &&
               fit_max_bytes(job, rendering, output, quality);
    }
    uint32_t fits = MIN(*quality, is_print(output->spec) ? LEAST_PRINT_QUALITY : LEAST_QUALITY);
    Layout full = output->layout;
    double factor = 1;
    for (uint64_t size; (size = size_at(rendering, output, fits)) > most;) {
        if (is_print(output->spec) ||
            MAX(output->layout.x.size, output->layout.y.size) <= LEAST_SIDE) {
            return job_refuse(job, CAUSE_OVER_MAX_BYTES,
                              "at least %" PRIu64 " bytes; max_bytes is %" PRIu64, size, most);
        }
        factor *= 0.95 * sqrt((double)most / (double)size);
        output->layout = layout_scaled(full, factor);
        job_note(job, NOTE_SHRUNK_FOR_MAX_BYTES, 0);
        if (!make_sized(job, rendering, &output->layout, fits)) {
            return false;
        }
    }
    for (uint32_t too_high = *quality; too_high - fits > 1;) {
        uint32_t middle = (fits + too_high) / 2;
        *(size_at(rendering, output, middle) <= most ? &fits : &too_high) = middle;
    }
    *quality = fits;
    return true;
}

bool output_write(Job *job, Rendering *rendering, const Output *planned)
{
    Output output = *planned;
    uint32_t quality = output.spec->quality;
    layout_note(job, rendering->page, output.spec, &output.layout);
    if ((!output.keeps_data && !make_sized(job, rendering, &output.layout, quality)) ||
        (output.spec->max_bytes > 0 && !fit_max_bytes(job, rendering, &output, &quality))) {
        return false;
    }
    uint32_t width;
    uint32_t height;
    upright_size(rendering->page, &output.layout, &width, &height);
    Sink sink = {
        .fd = job->request->host->open_output(job->verdict->pages, output.index, width, height)};
    if (sink.fd < 0) {
        return job_fault(job, errno, "making an output");
    }
    encode(rendering, &output, quality, &sink);
    if (close(sink.fd) != 0 && sink.error == 0) {
        sink.error = errno;
    }
    return sink.error == 0 || job_fault(job, sink.error, "writing an output");
}
