/*
 * The inner loops. They are written once, over a vector of lanes, and compiled twice: for AVX2 and
 * as portable C. Colour works on a Run, which is short enough to stay in the first-level cache
 * from one step to the next.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    KERNEL_STEP = 16, /* a kernel reads and writes as if each count were rounded up to this */
    RUN_LENGTH = 128,
    CURVE_STEPS = 255 * 16, /* so that each 8-bit level has an entry of its own */
    INK_NODES = 17,
    INK_NODE_BITS = 10,
};

/* Part of a row: up to four colours and then alpha, each from 0 to 1. */
typedef struct {
    _Alignas(32) float channel[5][RUN_LENGTH];
} Run;

/* Three rows of three factors and an offset. */
typedef struct {
    float row[3][4];
} Affine;

/* How three planes of a decoder become the first three channels of a Run. */
typedef struct {
    Affine to_colour;
    bool wide;        /* 16 bits hold each sample */
    bool half_chroma; /* the second and third planes have one sample for two pixels */
} PlaneFormat;

/* Two rows of 4:2:0, seen as squares of four pixels that share their chroma. */
typedef struct {
    uint8_t *upper, *lower, *blue, *red;
} Squares;

typedef struct {
    float level[CURVE_STEPS + 1];
} Curve;

/* For each sample made: `length` weights, for the source samples from `first` on. */
typedef struct {
    uint32_t count, length;
    int32_t *first;
    float *weights;
} Taps;

typedef struct {
    /* Pixels of 2, 3 or 4 bytes. */
    void (*unpack_bytes)(const uint8_t *pixels, uint32_t channels, Run *run, size_t count);
    void (*unpack_planes)(const uint8_t *const planes[3], const PlaneFormat *format, Run *run,
                          size_t count);
    void (*unpack_plane)(const uint8_t *samples, bool wide, float zero, float step, float *channel,
                         size_t count);
    /* The mean colour of each square. The fourth channel keeps its mean luma for pack_squares. */
    void (*unpack_squares)(const Squares *squares, const Affine *to_colour, Run *run, size_t count);

    void (*decode_srgb)(float *channel, size_t count);
    void (*apply_curve)(const Curve *curve, float *channel, size_t count);
    void (*apply_matrix)(const Affine *matrix, Run *run, size_t count);
    /* From the light of an HLG scene to that of a 1000-nit display. */
    void (*apply_hlg_gamma)(Run *run, size_t count);
    /* Brings linear sRGB of any brightness and saturation into range, keeping its hue. */
    void (*tone_map)(Run *run, size_t count);
    void (*encode_srgb)(float *channel, size_t count);
    /* CMYK to sRGB, through INK_NODES^4 colours with K varying fastest and red lowest. */
    void (*apply_inks)(const uint32_t *table, Run *run, size_t count);
    void (*lay_on_white)(const float *alpha, Run *run, size_t count);

    /* To JPEG's YCbCr. The chroma of two rows is halved both ways. */
    void (*pack_luma)(const Run *run, uint8_t *luma, size_t count);
    void (*pack_chroma)(const Run *run, uint8_t *blue, uint8_t *red, size_t count);
    void (*pack_half_chroma)(const Run rows[2], uint8_t *blue, uint8_t *red, size_t count);
    /* Sets each square's chroma, and moves its four lumas by as much as their mean has moved. */
    void (*pack_squares)(const Run *run, const Squares *squares, size_t count);

    void (*halve_rows)(const uint8_t *upper, const uint8_t *lower, uint8_t *half, size_t count);
    /* The two passes of resampling. The second needs a `length` that is a multiple of 8. */
    void (*blend_rows)(const uint8_t *top, size_t stride, const float *weights, uint32_t length,
                       float *row, size_t count);
    void (*blend_columns)(const float *row, const Taps *taps, uint8_t *samples);
} Kernels;

extern const Kernels portable_kernels;

/* The fastest that this processor can run. */
const Kernels *best_kernels(void);

static inline size_t round_up(size_t count, size_t unit)
{
    return (count + unit - 1) / unit * unit;
}
