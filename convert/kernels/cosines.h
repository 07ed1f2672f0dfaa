/* The kernel for JPEG's cosine transform. Each lane has a block of its own, so none is shuffled. */
#pragma once

// clang-format off
static const uint8_t zigzag_place[8][8] = {
    { 0,  1,  5,  6, 14, 15, 27, 28},
    { 2,  4,  7, 13, 16, 26, 29, 42},
    { 3,  8, 12, 17, 25, 30, 41, 43},
    { 9, 11, 18, 24, 31, 40, 44, 53},
    {10, 19, 23, 32, 39, 45, 52, 54},
    {20, 22, 33, 38, 46, 51, 55, 60},
    {21, 34, 37, 47, 50, 56, 59, 61},
    {35, 36, 48, 49, 57, 58, 62, 63},
};
// clang-format on

/* Arai, Agui and Nakajima's five multiplications, which leave each output to be scaled. */
LANE_OPERATION void transform_eight(Floats values[8])
{
    Floats sums[4];
    Floats gaps[4];
    EACH_OF (i, 4) {
        sums[i] = values[i] + values[7 - i];
        gaps[i] = values[i] - values[7 - i];
    }
    Floats outer = sums[0] + sums[3];
    Floats inner = sums[1] + sums[2];
    values[0] = outer + inner;
    values[4] = outer - inner;
    Floats bow = sums[0] - sums[3];
    Floats both = bow + (sums[1] - sums[2]);
    values[2] = multiply_add(both, all(0.70710678F), bow);
    values[6] = multiply_add(both, all(-0.70710678F), bow);

    Floats first = gaps[0] + gaps[1];
    Floats middle = gaps[1] + gaps[2];
    Floats last = gaps[2] + gaps[3];
    Floats shared = (last - first) * 0.38268343F;
    Floats wide = multiply_add(first, all(1.30656296F), shared);
    Floats narrow = multiply_add(last, all(0.54119610F), shared);
    Floats above = multiply_add(middle, all(0.70710678F), gaps[0]);
    Floats below = multiply_add(middle, all(-0.70710678F), gaps[0]);
    values[1] = above + wide;
    values[7] = above - wide;
    values[5] = below + narrow;
    values[3] = below - narrow;
}

LANE_OPERATION void transform_rows(const uint8_t *top, size_t stride, Floats columns[8][8])
{
    for (size_t y = 0; y < 8; y++) {
        Ints halves[2];
        load_block_rows(top + y * stride, halves);
        Floats row[8];
        EACH_OF (x, 8) {
            row[x] = to_floats(halves[x / 4] >> 8 * (x % 4) & 0xff);
        }
        transform_eight(row);
        row[0] -= 8 * 128;
        EACH_OF (x, 8) {
            columns[x][y] = row[x];
        }
    }
}

KERNEL void transform_blocks(const uint8_t *top, size_t stride, const float *restrict scales,
                             Spectra *restrict spectra)
{
    /* Adding it pushes a number's fraction out of a float, which rounds it. */
    const Floats rounder = all(3 << 22);
    EACH_VECTOR (block, SPECTRA_BLOCKS) {
        Floats columns[8][8];
        transform_rows(top + 8 * block, stride, columns);
        Ints absent[2] = {0};
        EACH_OF (x, 8) {
            transform_eight(columns[x]);
            EACH_OF (y, 8) {
                int place = zigzag_place[y][x];
                Floats rounded = multiply_add(columns[x][y], all(scales[8 * y + x]), rounder);
                *(Ints *)&spectra->levels[place][block] = (Ints)rounded - (Ints)rounder;
                absent[place / 32] |= (rounded == rounder) & (int32_t)(1U << place % 32);
            }
        }
        EACH_OF (lane, LANES) {
            spectra->present[block + lane] =
                ~((uint64_t)absent[1][lane] << 32 | (uint32_t)absent[0][lane]);
        }
    }
}
