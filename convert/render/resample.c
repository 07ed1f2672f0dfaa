/* Lanczos resampling with three lobes: down the columns first, and then along the shorter rows. */
#include "convert/render/resample.h"

#include "convert/kernels/kernels.h"

#include <math.h>

/* From HALVING_STEP up, plain halving comes first: what it aliases is filtered out after. */
enum { LOBES = 3, TAPS_STEP = 8, HALVING_STEP = 4, MOST_HALVINGS = 4 };

/* The taps of the samples whose centres fall on the source: `skipped` come before them. */
typedef struct {
    Taps taps;
    uint32_t skipped;
    uint64_t bytes;
} Filter;

static float lanczos(float distance)
{
    float angle = (float)G_PI * distance;
    if (fabsf(distance) >= LOBES) {
        return 0;
    }
    return fabsf(angle) < 1e-4F ? 1 : LOBES * sinf(angle) * sinf(angle / LOBES) / (angle * angle);
}

static void weigh(float *weights, uint32_t length, double first_distance, double spread)
{
    float sum = 0;
    for (uint32_t tap = 0; tap < length; tap++) {
        weights[tap] = lanczos((float)((first_distance + tap) / spread));
        sum += weights[tap];
    }
    for (uint32_t tap = 0; tap < length; tap++) {
        weights[tap] /= sum;
    }
}

static bool filter_make(Job *job, Axis axis, uint32_t source_size, uint32_t length_step,
                        Filter *filter)
{
    /* A sample that only touches the source is still its own, as the last chroma of an odd row is.
     */
    double begin = fmin(fmax(ceil(-axis.origin / axis.step - 0.501), 0), axis.size - 1);
    double end =
        fmin(fmax(floor((source_size - axis.origin) / axis.step + 0.501), begin + 1), axis.size);
    double spread = fmax(axis.step, 1);
    uint32_t reach = (uint32_t)fmin(ceil(2 * LOBES * spread), source_size);
    Taps *taps = &filter->taps;
    filter->skipped = (uint32_t)begin;
    taps->count = (uint32_t)(end - begin);
    taps->length = (uint32_t)round_up(reach, length_step);
    size_t slots = round_up(taps->count, KERNEL_STEP);
    filter->bytes = (uint64_t)slots * (taps->length + 1) * sizeof(float);
    taps->weights = job_allocate(job, filter->bytes);
    if (taps->weights == NULL) {
        return false;
    }
    memset(taps->weights, 0, filter->bytes);
    taps->first = (int32_t *)(taps->weights + slots * taps->length);
    for (size_t i = 0; i < taps->count; i++) {
        double centre = axis.origin + (begin + (double)i + 0.5) * axis.step - 0.5;
        centre = fmin(fmax(centre, -0.5), source_size - 0.5);
        double first = fmin(fmax(floor(centre - LOBES * spread) + 1, 0), source_size - reach);
        taps->first[i] = (int32_t)first;
        weigh(taps->weights + i * taps->length, reach, first - centre, spread);
    }
    return true;
}

static void filter_clear(Job *job, Filter *filter)
{
    if (filter->taps.weights != NULL) {
        free(filter->taps.weights);
        job_release(job, filter->bytes);
    }
}

static void apply(const Plane *from, const Filter *across, const Filter *down, uint8_t border,
                  const Plane *to)
{
    const Kernels *kernels = best_kernels();
    g_autofree float *row = g_new0(float, (size_t)from->width + PLANE_SLACK + TAPS_STEP);
    for (uint32_t y = 0; y < to->height; y++) {
        uint8_t *samples = plane_row(to, y);
        size_t i = (size_t)y - down->skipped;
        size_t end = 0;
        if (y >= down->skipped && i < down->taps.count) {
            kernels->blend_rows(plane_row(from, (size_t)down->taps.first[i]), from->stride,
                                down->taps.weights + i * down->taps.length, down->taps.length, row,
                                from->width);
            memset(samples, border, across->skipped);
            kernels->blend_columns(row, &across->taps, samples + across->skipped);
            end = across->skipped + across->taps.count;
        }
        memset(samples + end, border, to->width - end);
    }
}

/* The mean of each square of four. `into` gives the memory, and may be the plane itself. */
static Plane halve_once(const Plane *from, Plane into)
{
    const Kernels *kernels = best_kernels();
    into.width = (from->width + 1) / 2;
    into.height = (from->height + 1) / 2;
    for (size_t y = 0; y < into.height; y++) {
        const uint8_t *upper = plane_row(from, 2 * y);
        const uint8_t *lower = plane_row(from, MIN(2 * y + 1, from->height - 1));
        uint8_t odd_one = (upper[from->width - 1] + lower[from->width - 1]) / 2;
        kernels->halve_rows(upper, lower, plane_row(&into, y), into.width);
        if (from->width % 2 != 0) {
            plane_row(&into, y)[into.width - 1] = odd_one;
        }
    }
    return into;
}

/* A strip at a time, so that the sizes between are never held. */
static void halve(const Plane *from, uint32_t times, const Plane *to)
{
    size_t stride = plane_stride(from->width / 2 + 1);
    g_autofree uint8_t *spare = g_malloc0(stride * MIN(1U << times, from->height));
    for (uint32_t y = 0; y < to->height; y++) {
        Plane strip = {plane_row(from, y << times), from->stride, from->width,
                       MIN(1U << times, from->height - (y << times))};
        for (uint32_t i = 0; i < times; i++) {
            strip = halve_once(&strip, (Plane){spare, .stride = stride});
        }
        memcpy(plane_row(to, y), spare, to->width);
    }
}

static Axis halved(Axis axis, uint32_t times)
{
    return (Axis){axis.size, axis.origin / (1U << times), axis.step / (1U << times)};
}

bool resample(Job *job, const Plane *from, Axis x, Axis y, uint8_t border, const Plane *to)
{
    uint32_t times = 0;
    while (times < MOST_HALVINGS && fmin(x.step, y.step) >= HALVING_STEP << times) {
        times++;
    }
    if (times > 0) {
        g_auto(Picture) small = {0};
        if (!picture_add_plane(job, &small, 0, ((from->width - 1) >> times) + 1,
                               ((from->height - 1) >> times) + 1)) {
            return false;
        }
        halve(from, times, &small.planes[0]);
        return resample(job, &small.planes[0], halved(x, times), halved(y, times), border, to);
    }
    Filter across = {0};
    Filter down = {0};
    bool made = filter_make(job, x, from->width, TAPS_STEP, &across) &&
                filter_make(job, y, from->height, 1, &down);
    if (made) {
        apply(from, &across, &down, border, to);
    }
    filter_clear(job, &across);
    filter_clear(job, &down);
    return made;
}
