/* JPEG's cosine transform and its inverse. Each lane has a block of its own, so none is turned. */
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

LANE_OPERATION void restore_eight(Floats values[8])
{
    Floats outer = values[0] + values[4];
    Floats inner = values[0] - values[4];
    Floats bow = values[2] + values[6];
    Floats twist = multiply_add(values[2] - values[6], all(1.41421356F), -bow);
    Floats sums[4] = {outer + bow, inner + twist, inner - twist, outer - bow};

    Floats above = values[1] + values[7];
    Floats wide = values[1] - values[7];
    Floats below = values[5] + values[3];
    Floats narrow = values[5] - values[3];
    Floats shared = (narrow + wide) * 1.84775907F;
    Floats gaps[4] = {above + below};
    gaps[1] = multiply_add(narrow, all(-2.61312593F), shared) - gaps[0];
    gaps[2] = multiply_add(above - below, all(1.41421356F), -gaps[1]);
    gaps[3] = multiply_add(wide, all(-1.08239220F), shared) - gaps[2];
    EACH_OF (i, 4) {
        values[i] = sums[i] + gaps[i];
        values[7 - i] = sums[i] - gaps[i];
    }
}

KERNEL void restore_blocks(Spectra *restrict spectra, const float *restrict scales, uint8_t *top,
                           size_t stride)
{
    EACH_VECTOR (block, SPECTRA_BLOCKS) {
        Floats rows[8][8];
        EACH_OF (x, 8) {
            Floats column[8];
            EACH_OF (y, 8) {
                Ints *levels = (Ints *)&spectra->levels[zigzag_place[y][x]][block];
                column[y] = to_floats(*levels) * scales[8 * y + x];
                *levels = (Ints){0};
            }
            column[0] += x == 0 ? 128.0F : 0;
            restore_eight(column);
            EACH_OF (y, 8) {
                rows[y][x] = column[y];
            }
        }
        EACH_OF (y, 8) {
            restore_eight(rows[y]);
            store_block_rows(top + y * stride + 8 * block, rows[y]);
        }
    }
}

KERNEL void restore_means(const Spectra *spectra, float scale, uint8_t *samples)
{
    EACH_VECTOR (block, SPECTRA_BLOCKS) {
        Floats levels = to_floats(*(const Ints *)&spectra->levels[0][block]);
        store_bytes(samples + block, multiply_add(levels, all(scale), all(128)));
    }
}
