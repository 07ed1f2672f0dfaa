/* The kernels in portable C, on four lanes, which the compiler maps to NEON or SSE2. */
#include "convert/kernels/kernels.h"

#include <math.h>
#include <string.h>

#define KERNEL static
#define LANE_OPERATION static inline __attribute__((always_inline))

enum { LANES = 4 };
#include "convert/kernels/lanes.h"

LANE_OPERATION Floats lesser(Floats a, Floats b)
{
    return choose(a < b, a, b);
}

LANE_OPERATION Floats greater(Floats a, Floats b)
{
    return choose(a > b, a, b);
}

LANE_OPERATION Floats multiply_add(Floats a, Floats b, Floats c)
{
    return a * b + c;
}

LANE_OPERATION Floats square_root(Floats a)
{
    return (Floats){sqrtf(a[0]), sqrtf(a[1]), sqrtf(a[2]), sqrtf(a[3])};
}

LANE_OPERATION Floats fourth_root(Floats a)
{
    return square_root(square_root(a));
}

LANE_OPERATION Ints load_samples(const uint8_t *row, size_t x, bool wide, bool halved)
{
    Ints samples = {0};
    for (size_t lane = 0; lane < LANES; lane++) {
        size_t at = (x + lane) >> halved;
        samples[lane] = wide ? ((const uint16_t *)row)[at] : row[at];
    }
    return samples;
}

LANE_OPERATION Ints load_pixels(const uint8_t *pixels, size_t channels)
{
    Ints loaded = {0};
    for (size_t lane = 0; lane < LANES; lane++) {
        const uint8_t *bytes = pixels + lane * channels;
        loaded[lane] =
            (int32_t)(bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24);
    }
    return loaded;
}

LANE_OPERATION void store_bytes(uint8_t *bytes, Floats levels)
{
    Ints whole = to_ints(lesser(greater(levels, all(0)), all(255)) + 0.5F);
    for (int lane = 0; lane < LANES; lane++) {
        bytes[lane] = (uint8_t)whole[lane];
    }
}

LANE_OPERATION void add_to_byte_pairs(uint8_t *bytes, Floats amounts)
{
    Ints whole = to_ints(amounts + 256.5F) - 256;
    for (int i = 0; i < 2 * LANES; i++) {
        int level = bytes[i] + whole[i / 2];
        bytes[i] = (uint8_t)(level < 0 ? 0 : level > UINT8_MAX ? UINT8_MAX : level);
    }
}

LANE_OPERATION Floats add_pairs(Floats a, Floats b)
{
    return (Floats){a[0] + a[1], a[2] + a[3], b[0] + b[1], b[2] + b[3]};
}

#include "convert/kernels/loops.h"

const Kernels portable_kernels = KERNEL_TABLE;
