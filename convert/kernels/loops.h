/* The kernels themselves, in the operations of lanes.h. kernels.h says what each is for. */
#pragma once

#define EACH_VECTOR(x, count) for (size_t x = 0; (x) < (count); (x) += LANES)
#define EACH_OF(i, count) _Pragma("GCC unroll 8") for (int(i) = 0; (i) < (count); (i)++)

typedef struct {
    Floats of[3];
} Colours;

static const Affine srgb_to_ycbcr = {{
    {255 * 0.299F, 255 * 0.587F, 255 * 0.114F, 0},
    {255 * -0.168736F, 255 * -0.331264F, 255 * 0.5F, 128},
    {255 * 0.5F, 255 * -0.418688F, 255 * -0.081312F, 128},
}};

LANE_OPERATION Floats clip(Floats values)
{
    return lesser(greater(values, all(0)), all(1));
}

LANE_OPERATION Colours load_colours(const Run *run, size_t x)
{
    return (Colours){
        {load(run->channel[0] + x), load(run->channel[1] + x), load(run->channel[2] + x)}};
}

LANE_OPERATION Floats weigh(const float row[4], Colours colours)
{
    Floats sum = all(row[3]);
    EACH_OF (c, 3) {
        sum = multiply_add(colours.of[c], all(row[c]), sum);
    }
    return sum;
}

/* Terms run from the highest power down. */
LANE_OPERATION Floats polynomial(const float *terms, int count, Floats x)
{
    Floats sum = all(terms[0]);
    EACH_OF (i, count - 1) {
        sum = multiply_add(sum, x, all(terms[i + 1]));
    }
    return sum;
}

/* The mean of each square of four bytes. */
LANE_OPERATION Floats load_squares(const uint8_t *upper, const uint8_t *lower, size_t x)
{
    Ints above = load_samples(upper, x, true, false);
    Ints below = load_samples(lower, x, true, false);
    return 0.25F * to_floats((above & 0xff) + (above >> 8) + (below & 0xff) + (below >> 8));
}

KERNEL void unpack_bytes(const uint8_t *pixels, uint32_t channels, Run *run, size_t count)
{
    EACH_VECTOR (x, count) {
        Ints bytes = load_pixels(pixels + x * channels, channels);
        EACH_OF (c, 4) {
            store(run->channel[c] + x, to_floats(bytes >> 8 * c & 0xff) * (1.0F / 255));
        }
    }
}

LANE_OPERATION void unpack_planes_as(const uint8_t *const planes[3], Affine matrix, bool wide,
                                     bool halved, Run *run, size_t count)
{
    const uint8_t *rows[3] = {planes[0], planes[1], planes[2]};
    EACH_VECTOR (x, count) {
        Colours stored;
        EACH_OF (c, 3) {
            stored.of[c] = to_floats(load_samples(rows[c], x, wide, halved && c > 0));
        }
        EACH_OF (c, 3) {
            store(run->channel[c] + x, clip(weigh(matrix.row[c], stored)));
        }
    }
}

KERNEL void unpack_planes(const uint8_t *const planes[3], const PlaneFormat *format, Run *run,
                          size_t count)
{
    /* The commonest form gets a loop of its own, with no tests in it. */
    if (!format->wide && format->half_chroma) {
        unpack_planes_as(planes, format->to_colour, false, true, run, count);
    } else {
        unpack_planes_as(planes, format->to_colour, format->wide, format->half_chroma, run, count);
    }
}

KERNEL void unpack_plane(const uint8_t *samples, bool wide, float zero, float step, float *channel,
                         size_t count)
{
    EACH_VECTOR (x, count) {
        store(channel + x,
              multiply_add(to_floats(load_samples(samples, x, wide, false)), all(step), all(zero)));
    }
}

KERNEL void unpack_squares(const Squares *squares, const Affine *to_colour, Run *run, size_t count)
{
    Squares from = *squares;
    Affine matrix = *to_colour;
    EACH_VECTOR (x, count) {
        Colours stored = {{load_squares(from.upper, from.lower, x),
                           to_floats(load_samples(from.blue, x, false, false)),
                           to_floats(load_samples(from.red, x, false, false))}};
        EACH_OF (c, 3) {
            store(run->channel[c] + x, clip(weigh(matrix.row[c], stored)));
        }
        store(run->channel[3] + x, stored.of[0]);
    }
}

KERNEL void decode_srgb(float *channel, size_t count)
{
    /* A fit to sRGB's power law, within 0.00005. */
    static const float terms[] = {0.0562455F, -0.2319500F, 0.6027806F,
                                  0.5422896F, 0.0296168F,  0.0010331F};
    EACH_VECTOR (x, count) {
        Floats level = load(channel + x);
        store(channel + x,
              choose(level < 0.04045F, level * (1 / 12.92F), polynomial(terms, 6, level)));
    }
}

KERNEL void apply_curve(const Curve *curve, float *channel, size_t count)
{
    EACH_VECTOR (x, count) {
        Floats step = multiply_add(clip(load(channel + x)), all(CURVE_STEPS), all(0.5F));
        store(channel + x, (Floats)look_up(curve->level, to_ints(step)));
    }
}

KERNEL void apply_matrix(const Affine *matrix, Run *run, size_t count)
{
    Affine factors = *matrix;
    EACH_VECTOR (x, count) {
        Colours colours = load_colours(run, x);
        EACH_OF (c, 3) {
            store(run->channel[c] + x, weigh(factors.row[c], colours));
        }
    }
}

KERNEL void apply_hlg_gamma(Run *run, size_t count)
{
    static const float bt2020_luminance[4] = {0.2627F, 0.6780F, 0.0593F, 0};
    EACH_VECTOR (x, count) {
        Colours scene = load_colours(run, x);
        /* The gain is luminance^0.2: two of Newton's steps from luminance^0.1875. */
        Floats luminance = greater(weigh(bt2020_luminance, scene), all(1e-6F));
        Floats eighth = square_root(square_root(square_root(luminance)));
        Floats gain = eighth * square_root(eighth);
        EACH_OF (step, 2) {
            gain = 0.8F * gain + 0.2F * luminance / (gain * gain * gain * gain);
        }
        EACH_OF (c, 3) {
            store(run->channel[c] + x, scene.of[c] * gain);
        }
    }
}

KERNEL void tone_map(Run *run, size_t count)
{
    static const float srgb_luminance[4] = {0.2126F, 0.7152F, 0.0722F, 0};
    const float knee = 0.6F; /* light below this is left as it is */
    EACH_VECTOR (x, count) {
        Colours light = load_colours(run, x);
        /* A colour outside the gamut moves toward its own grey until it is inside. */
        Floats grey = greater(weigh(srgb_luminance, light), all(1e-9F));
        Floats least = lesser(lesser(light.of[0], light.of[1]), lesser(light.of[2], all(0)));
        Floats saturation = grey / (grey - least);
        EACH_OF (c, 3) {
            light.of[c] = multiply_add(light.of[c] - grey, saturation, grey);
        }
        /* One gain for all three channels brings the brightest under white. */
        Floats peak = greater(greater(light.of[0], light.of[1]), greater(light.of[2], all(knee)));
        Floats over = peak - knee;
        Floats gain = (knee + (1 - knee) * over / (over + (1 - knee))) / peak;
        EACH_OF (c, 3) {
            store(run->channel[c] + x, light.of[c] * gain);
        }
    }
}

KERNEL void encode_srgb(float *channel, size_t count)
{
    /* sRGB's power law as a polynomial in the fourth root, to within 0.02 of an 8-bit level. */
    static const float terms[] = {0.0775635F, -0.3248497F, 1.1120723F, 0.2004953F, -0.0652269F};
    EACH_VECTOR (x, count) {
        Floats light = clip(load(channel + x));
        Floats level = polynomial(terms, 5, fourth_root(light));
        store(channel + x, choose(light < 0.0031308F, light * 12.92F, level));
    }
}

/* Interpolates over the five corners of the simplex that holds the colour. They are reached from
 * the node below by a step along each ink in turn, the ink with the largest fraction first. */
KERNEL void apply_inks(const uint32_t *table, Run *run, size_t count)
{
    enum { STRIDE_MASK = 0x1fff, NODE_MAX = (1 << INK_NODE_BITS) - 1 };
    static const int strides[4] = {INK_NODES * INK_NODES * INK_NODES, INK_NODES * INK_NODES,
                                   INK_NODES, 1};
    static const int sorting_network[5][2] = {{0, 1}, {2, 3}, {0, 2}, {1, 3}, {1, 2}};
    EACH_VECTOR (x, count) {
        Ints node = {0};
        Floats steps[5] = {[4] = all(1)}; /* 1 + the fraction, with the stride in its low bits */
        EACH_OF (ink, 4) {
            Floats place = clip(load(run->channel[ink] + x)) * (INK_NODES - 1.0001F);
            Ints below = to_ints(place);
            node += below * strides[ink];
            Ints fraction = (Ints)(place - to_floats(below) + 1.0F);
            steps[ink] = (Floats)((fraction & ~STRIDE_MASK) | strides[ink]);
        }
        EACH_OF (i, 5) {
            Floats a = steps[sorting_network[i][0]];
            Floats b = steps[sorting_network[i][1]];
            steps[sorting_network[i][0]] = greater(a, b);
            steps[sorting_network[i][1]] = lesser(a, b);
        }
        Colours sum = {0};
        EACH_OF (corner, 5) {
            Floats weight = (corner == 0 ? all(2) : steps[corner - 1]) - steps[corner];
            Ints colour = look_up(table, node);
            EACH_OF (c, 3) {
                Floats level = to_floats(colour >> INK_NODE_BITS * c & NODE_MAX);
                sum.of[c] = multiply_add(level, weight, sum.of[c]);
            }
            node += (Ints)steps[corner] & STRIDE_MASK;
        }
        EACH_OF (c, 3) {
            store(run->channel[c] + x, sum.of[c] * (1.0F / NODE_MAX));
        }
    }
}

KERNEL void lay_on_white(const float *alpha, Run *run, size_t count)
{
    EACH_VECTOR (x, count) {
        Floats cover = clip(load(alpha + x));
        EACH_OF (c, 3) {
            store(run->channel[c] + x, multiply_add(load(run->channel[c] + x) - 1, cover, all(1)));
        }
    }
}

KERNEL void pack_luma(const Run *run, uint8_t *luma, size_t count)
{
    EACH_VECTOR (x, count) {
        store_bytes(luma + x, weigh(srgb_to_ycbcr.row[0], load_colours(run, x)));
    }
}

LANE_OPERATION void store_chroma(Colours colours, uint8_t *blue, uint8_t *red)
{
    store_bytes(blue, weigh(srgb_to_ycbcr.row[1], colours));
    store_bytes(red, weigh(srgb_to_ycbcr.row[2], colours));
}

KERNEL void pack_chroma(const Run *run, uint8_t *blue, uint8_t *red, size_t count)
{
    EACH_VECTOR (x, count) {
        store_chroma(load_colours(run, x), blue + x, red + x);
    }
}

KERNEL void pack_half_chroma(const Run rows[2], uint8_t *blue, uint8_t *red, size_t count)
{
    EACH_VECTOR (x, (count + 1) / 2) {
        Colours mean;
        EACH_OF (c, 3) {
            const float *upper = rows[0].channel[c] + 2 * x;
            const float *lower = rows[1].channel[c] + 2 * x;
            mean.of[c] = 0.25F * add_pairs(load(upper) + load(lower),
                                           load(upper + LANES) + load(lower + LANES));
        }
        store_chroma(mean, blue + x, red + x);
    }
}

KERNEL void pack_squares(const Run *run, const Squares *squares, size_t count)
{
    Squares to = *squares;
    EACH_VECTOR (x, count) {
        Colours colours = load_colours(run, x);
        Floats change = weigh(srgb_to_ycbcr.row[0], colours) - load(run->channel[3] + x);
        add_to_byte_pairs(to.upper + 2 * x, change);
        add_to_byte_pairs(to.lower + 2 * x, change);
        store_chroma(colours, to.blue + x, to.red + x);
    }
}

KERNEL void halve_rows(const uint8_t *upper, const uint8_t *lower, uint8_t *half, size_t count)
{
    typedef uint16_t Pairs __attribute__((vector_size(4 * LANES), aligned(1), may_alias));
    /* Halves round up and down in turn, so that no tint builds up. */
    Pairs rounding = (Pairs)((Ints){0} + 0x10002);
    for (size_t x = 0; x < count; x += sizeof(Bytes)) {
        Pairs above = *(const Pairs *)(upper + 2 * x);
        Pairs below = *(const Pairs *)(lower + 2 * x);
        Pairs sums = (above & 0xff) + (above >> 8) + (below & 0xff) + (below >> 8) + rounding;
        *(Bytes *)(half + x) = __builtin_convertvector(sums >> 2, Bytes);
    }
}

KERNEL void blend_rows(const uint8_t *top, size_t stride, const float *weights, uint32_t length,
                       float *row, size_t count)
{
    enum { VECTORS = 2 * KERNEL_STEP / LANES };
    for (size_t x = 0; x < count; x += (size_t)VECTORS * LANES) {
        Floats sums[VECTORS] = {0};
        for (size_t tap = 0; tap < length; tap++) {
            EACH_OF (i, VECTORS) {
                Ints samples =
                    load_samples(top + tap * stride, x + (size_t)i * LANES, false, false);
                sums[i] = multiply_add(to_floats(samples), all(weights[tap]), sums[i]);
            }
        }
        EACH_OF (i, VECTORS) {
            store(row + x + (size_t)i * LANES, sums[i]);
        }
    }
}

KERNEL void blend_columns(const float *row, const Taps *taps, uint8_t *samples)
{
    size_t length = taps->length;
    EACH_VECTOR (x, taps->count) {
        Floats sums[LANES] = {0};
        EACH_VECTOR (tap, length) {
            EACH_OF (i, LANES) {
                Floats weights = load(taps->weights + (x + i) * length + tap);
                sums[i] = multiply_add(load(row + taps->first[x + i] + tap), weights, sums[i]);
            }
        }
        /* Each round halves the vectors, until lane i of the last holds all of sums[i]. */
        EACH_OF (round, __builtin_ctz(LANES)) {
            int pairs = LANES / 2 >> round;
            EACH_OF (i, pairs) {
                sums[i] = add_pairs(sums[i + i], sums[i + i + 1]);
            }
        }
        store_bytes(samples + x, sums[0]);
    }
}

#define KERNEL_TABLE                                                                               \
    {                                                                                              \
        unpack_bytes, unpack_planes, unpack_plane, unpack_squares, decode_srgb, apply_curve,       \
            apply_matrix, apply_hlg_gamma, tone_map, encode_srgb, apply_inks, lay_on_white,        \
            pack_luma, pack_chroma, pack_half_chroma, pack_squares, halve_rows, blend_rows,        \
            blend_columns                                                                          \
    }
