/* The kernels in portable C, on four lanes, which the compiler maps to NEON or SSE2. */
#include "convert/kernels/kernels.h"

#include <math.h>
#include <string.h>

#if defined __aarch64__
#include <arm_neon.h>
#elif defined __SSE__
#include <xmmintrin.h>
#endif

#define KERNEL static
#define LANE_OPERATION static inline __attribute__((always_inline))

enum { LANES = 4 };
#include "convert/kernels/lanes.h"

typedef int16_t Shorts __attribute__((vector_size(4 * LANES)));
typedef uint16_t Samples __attribute__((vector_size(2 * LANES)));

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
    /* Lane by lane, a compiler must test each for setting errno. */
#if defined __aarch64__
    return (Floats)vsqrtq_f32((float32x4_t)a);
#elif defined __SSE__
    return _mm_sqrt_ps(a);
#else
    return (Floats){sqrtf(a[0]), sqrtf(a[1]), sqrtf(a[2]), sqrtf(a[3])};
#endif
}

LANE_OPERATION Floats fourth_root(Floats a)
{
    return square_root(square_root(a));
}

LANE_OPERATION Ints load_samples(const uint8_t *row, size_t x, bool wide, bool halved)
{
    const uint8_t *at = row + (x >> halved << wide);
    Samples samples = {0};
    if (wide) {
        memcpy(&samples, at, sizeof samples >> halved);
    } else {
        Bytes bytes = {0};
        memcpy(&bytes, at, LANES >> halved);
        Shorts shorts = __builtin_convertvector(bytes, Shorts);
        memcpy(&samples, &shorts, sizeof samples);
    }
    Ints whole = __builtin_convertvector(samples, Ints);
    return halved ? __builtin_shufflevector(whole, whole, 0, 0, 1, 1) : whole;
}

LANE_OPERATION int32_t load_pixel(const uint8_t *bytes)
{
    return (int32_t)(bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24);
}

LANE_OPERATION Ints load_pixels(const uint8_t *pixels, size_t channels)
{
    return (Ints){load_pixel(pixels), load_pixel(pixels + channels),
                  load_pixel(pixels + 2 * channels), load_pixel(pixels + 3 * channels)};
}

LANE_OPERATION void store_bytes(uint8_t *bytes, Floats levels)
{
    Ints whole = to_ints(lesser(greater(levels, all(0)), all(255)) + 0.5F);
#pragma GCC unroll 4
    for (int lane = 0; lane < LANES; lane++) {
        bytes[lane] = (uint8_t)whole[lane];
    }
}

LANE_OPERATION void add_to_byte_pairs(uint8_t *bytes, Floats amounts)
{
    Ints whole = to_ints(amounts + 256.5F) - 256;
    Bytes old;
    memcpy(&old, bytes, sizeof old);
    Shorts levels =
        __builtin_convertvector(old, Shorts) + (Shorts)((whole & 0xffff) | whole * 0x10000);
    levels = (levels & (levels > 0)) | (levels > UINT8_MAX);
    Bytes clipped = __builtin_convertvector(levels, Bytes);
    memcpy(bytes, &clipped, sizeof clipped);
}

LANE_OPERATION Floats add_pairs(Floats a, Floats b)
{
    return (Floats){a[0] + a[1], a[2] + a[3], b[0] + b[1], b[2] + b[3]};
}

#include "convert/kernels/loops.h"

const Kernels portable_kernels = KERNEL_TABLE;
