/* Primaries, transfer curves and YCbCr matrices, from the tables of ITU-T H.273 and BT.2100. */
#include "convert/colour/cicp.h"

#include <glib.h>
#include <math.h>

#define D65 0.3127, 0.3290
#define ILLUMINANT_C 0.310, 0.316

const double *cicp_chromaticities(uint8_t primaries)
{
    static const double table[][8] = {
        [PRIMARIES_SRGB] = {D65, 0.640, 0.330, 0.300, 0.600, 0.150, 0.060},
        [4] = {ILLUMINANT_C, 0.670, 0.330, 0.210, 0.710, 0.140, 0.080}, /* NTSC 1953 */
        [5] = {D65, 0.640, 0.330, 0.290, 0.600, 0.150, 0.060},          /* PAL */
        [6] = {D65, 0.630, 0.340, 0.310, 0.595, 0.155, 0.070},          /* SMPTE 170 */
        [7] = {D65, 0.630, 0.340, 0.310, 0.595, 0.155, 0.070},          /* SMPTE 240 */
        [8] = {ILLUMINANT_C, 0.681, 0.319, 0.243, 0.692, 0.145, 0.049}, /* film */
        [PRIMARIES_BT2020] = {D65, 0.708, 0.292, 0.170, 0.797, 0.131, 0.046},
        [11] = {0.314, 0.351, 0.680, 0.320, 0.265, 0.690, 0.150, 0.060}, /* DCI P3 */
        [12] = {D65, 0.680, 0.320, 0.265, 0.690, 0.150, 0.060},          /* Display P3 */
        [22] = {D65, 0.630, 0.340, 0.295, 0.605, 0.155, 0.077},          /* EBU 3213 */
    };
    return primaries < G_N_ELEMENTS(table) && table[primaries][0] != 0 ? table[primaries] : NULL;
}

double srgb_to_light(double level)
{
    return level <= 0.04045 ? level / 12.92 : pow((level + 0.055) / 1.055, 2.4);
}

static double pq_to_nits(double level)
{
    double power = pow(level, 1 / 78.84375);
    return 10000 *
           pow(fmax(power - 0.8359375, 0) / (18.8515625 - 18.6875 * power), 1 / 0.1593017578125);
}

static double hlg_to_scene(double level)
{
    return level <= 0.5 ? level * level / 3
                        : (exp((level - 0.55991073) / 0.17883277) + 0.28466892) / 12;
}

bool cicp_names_transfer(uint8_t transfer)
{
    return transfer == 1 || (transfer >= 4 && transfer <= TRANSFER_HLG);
}

double cicp_to_light(uint8_t transfer, double level)
{
    switch (transfer) {
    case 4:
        return pow(level, 2.2);
    case 5:
        return pow(level, 2.8);
    case TRANSFER_LINEAR:
        return level;
    case TRANSFER_PQ:
        return pq_to_nits(level) / 203;
    case 17: /* digital cinema */
        return pow(level, 2.6) * 52.37 / 48;
    case TRANSFER_HLG:
        return hlg_to_scene(level) / hlg_to_scene(0.75);
    default: /* The video curves describe a camera; phones and browsers show them as sRGB. */
        return srgb_to_light(level);
    }
}

static Affine from_luma_weights(float red, float blue)
{
    float green = 1 - red - blue;
    return (Affine){{{1, 0, 2 * (1 - red)},
                     {1, -2 * blue * (1 - blue) / green, -2 * red * (1 - red) / green},
                     {1, 2 * (1 - blue), 0}}};
}

static bool unit_matrix(uint32_t matrix, Affine *to_rgb)
{
    static const float red_and_blue[][2] = {
        [1] = {0.2126F, 0.0722F}, [MATRIX_UNSPECIFIED] = {0.299F, 0.114F}, [4] = {0.30F, 0.11F},
        [5] = {0.299F, 0.114F},   [MATRIX_BT601] = {0.299F, 0.114F},       [7] = {0.212F, 0.087F},
        [9] = {0.2627F, 0.0593F},
    };
    if (matrix == MATRIX_GBR) {
        *to_rgb = (Affine){{{0, 0, 1}, {1, 0, 0}, {0, 1, 0}}};
    } else if (matrix == 8) { /* YCgCo */
        *to_rgb = (Affine){{{1, -1, 1}, {1, 1, 0}, {1, -1, -1}}};
    } else if (matrix < G_N_ELEMENTS(red_and_blue) && red_and_blue[matrix][0] != 0) {
        *to_rgb = from_luma_weights(red_and_blue[matrix][0], red_and_blue[matrix][1]);
    } else {
        return false;
    }
    return true;
}

bool cicp_matrix(uint32_t matrix, uint32_t depth, bool limited_range, Affine *to_rgb)
{
    if (!unit_matrix(matrix, to_rgb)) {
        return false;
    }
    float unit = (float)(1U << depth) / 256;
    for (int plane = 0; plane < 3; plane++) {
        bool chroma = plane > 0 && matrix != MATRIX_GBR;
        float zero = unit * (float)(chroma ? 128 : limited_range ? 16 : 0);
        float range = limited_range ? unit * (float)(chroma ? 224 : 219) : unit * 256 - 1;
        for (int c = 0; c < 3; c++) {
            to_rgb->row[c][plane] /= range;
            to_rgb->row[c][3] -= zero * to_rgb->row[c][plane];
        }
    }
    return true;
}
