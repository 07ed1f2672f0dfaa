/*
 * The vectors that the kernels are written in. The file that includes this gives LANES, KERNEL and
 * LANE_OPERATION, and defines for its processor the operations that are only declared here.
 */
#pragma once

typedef float Floats __attribute__((vector_size(LANES * sizeof(float))));
typedef int32_t Ints __attribute__((vector_size(LANES * sizeof(int32_t))));
typedef uint8_t Bytes __attribute__((vector_size(2 * LANES), aligned(1), may_alias));
typedef Floats UnalignedFloats __attribute__((aligned(sizeof(float))));

/* Where `a` is not a number, these give `b`. */
LANE_OPERATION Floats lesser(Floats a, Floats b);
LANE_OPERATION Floats greater(Floats a, Floats b);
LANE_OPERATION Floats multiply_add(Floats a, Floats b, Floats c);
LANE_OPERATION Floats square_root(Floats a);
/* To 10 bits or better, of a number above 0. */
LANE_OPERATION Floats fourth_root(Floats a);
/* The samples for pixels from `x` on: of 16 bits if `wide`, and each used twice if `halved`. */
LANE_OPERATION Ints load_samples(const uint8_t *row, size_t x, bool wide, bool halved);
/* The first four bytes from each pixel on, the first being lowest. */
LANE_OPERATION Ints load_pixels(const uint8_t *pixels, size_t channels);
/* Rounds, and clips to 0..255. */
LANE_OPERATION void store_bytes(uint8_t *bytes, Floats levels);
/* Adds each amount, from -255 to 255, to two neighbouring bytes, and clips them. */
LANE_OPERATION void add_to_byte_pairs(uint8_t *bytes, Floats amounts);
/* The sums of neighbours, along `a` and then `b`. */
LANE_OPERATION Floats add_pairs(Floats a, Floats b);

LANE_OPERATION Floats all(float value)
{
    return value - (Floats){0};
}

LANE_OPERATION Floats load(const float *from)
{
    return *(const UnalignedFloats *)from;
}

LANE_OPERATION void store(float *to, Floats values)
{
    *(UnalignedFloats *)to = values;
}

LANE_OPERATION Floats to_floats(Ints values)
{
    return __builtin_convertvector(values, Floats);
}

LANE_OPERATION Ints to_ints(Floats values)
{
    return __builtin_convertvector(values, Ints);
}

LANE_OPERATION Floats choose(Ints condition, Floats yes, Floats no)
{
    return (Floats)((condition & (Ints)yes) | (~condition & (Ints)no));
}

/* From a table of 32-bit entries. Lane by lane, which on most processors beats their own gather. */
LANE_OPERATION Ints look_up(const void *table, Ints index)
{
    typedef int32_t Entry __attribute__((may_alias));
    Ints found = {0};
#pragma GCC unroll 8
    for (int i = 0; i < LANES; i++) {
        found[i] = ((const Entry *)table)[(uint32_t)index[i]];
    }
    return found;
}
