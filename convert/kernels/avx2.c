/* The kernels for AVX2, on eight lanes, and the choice between the two forms. */
#include "convert/kernels/kernels.h"

#ifdef __x86_64__
#include <immintrin.h>

#define KERNEL static __attribute__((target("avx2,fma")))
#define LANE_OPERATION KERNEL inline __attribute__((always_inline))

enum { LANES = 8 };
#include "convert/kernels/lanes.h"

LANE_OPERATION Floats lesser(Floats a, Floats b)
{
    return _mm256_min_ps(a, b);
}

LANE_OPERATION Floats greater(Floats a, Floats b)
{
    return _mm256_max_ps(a, b);
}

LANE_OPERATION Floats multiply_add(Floats a, Floats b, Floats c)
{
    return _mm256_fmadd_ps(a, b, c);
}

LANE_OPERATION Floats square_root(Floats a)
{
    return _mm256_sqrt_ps(a);
}

LANE_OPERATION Floats fourth_root(Floats a)
{
    return _mm256_rsqrt_ps(_mm256_rsqrt_ps(a));
}

LANE_OPERATION Ints load_samples(const uint8_t *row, size_t x, bool wide, bool halved)
{
    const void *at = row + (x >> halved << wide);
    if (wide) {
        __m128i words = halved ? _mm_loadu_si64(at) : _mm_loadu_si128(at);
        return (Ints)_mm256_cvtepu16_epi32(halved ? _mm_unpacklo_epi16(words, words) : words);
    }
    if (halved) {
        Ints twice = (Ints){0, 0, 1, 1, 2, 2, 3, 3} | ~0xff;
        return (Ints)_mm256_shuffle_epi8(_mm256_broadcastd_epi32(_mm_loadu_si32(at)),
                                         (__m256i)twice);
    }
    return (Ints)_mm256_cvtepu8_epi32(_mm_loadu_si64(at));
}

LANE_OPERATION Ints load_pixels(const uint8_t *pixels, size_t channels)
{
    __m256i bytes =
        _mm256_loadu2_m128i((const void *)(pixels + 4 * channels), (const void *)pixels);
    Ints spread = (Ints){0, 1, 2, 3, 0, 1, 2, 3} * (0x01010101 * (int)channels) + 0x03020100;
    return (Ints)_mm256_shuffle_epi8(bytes, (__m256i)spread);
}

LANE_OPERATION __m128i to_words(Floats values)
{
    __m256i whole = _mm256_cvtps_epi32(values);
    return _mm_packs_epi32(_mm256_castsi256_si128(whole), _mm256_extracti128_si256(whole, 1));
}

LANE_OPERATION void store_bytes(uint8_t *bytes, Floats levels)
{
    _mm_storeu_si64(bytes, _mm_packus_epi16(to_words(levels), to_words(levels)));
}

LANE_OPERATION void add_to_byte_pairs(uint8_t *bytes, Floats amounts)
{
    __m128i words = to_words(amounts);
    __m128i up_and_down = _mm_packus_epi16(words, _mm_sub_epi16(_mm_setzero_si128(), words));
    __m128i raised =
        _mm_adds_epu8(_mm_loadu_si128((void *)bytes), _mm_unpacklo_epi8(up_and_down, up_and_down));
    _mm_storeu_si128((void *)bytes,
                     _mm_subs_epu8(raised, _mm_unpackhi_epi8(up_and_down, up_and_down)));
}

LANE_OPERATION Floats add_pairs(Floats a, Floats b)
{
    Floats sums = _mm256_shuffle_ps(a, b, 0x88) + _mm256_shuffle_ps(a, b, 0xdd);
    return (Floats)_mm256_permute4x64_pd((__m256d)sums, 0xd8);
}

#include "convert/kernels/loops.h"

static const Kernels avx2_kernels = KERNEL_TABLE;
#endif

const Kernels *best_kernels(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        return &avx2_kernels;
    }
#endif
    return &portable_kernels;
}
