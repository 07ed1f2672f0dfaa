/* The code points of ITU-T H.273, by which HEIF, AVIF, PNG and JPEG XL name their colours. */
#pragma once

#include "convert/kernels/kernels.h"

enum { PRIMARIES_SRGB = 1, PRIMARIES_BT2020 = 9 };
enum { TRANSFER_LINEAR = 8, TRANSFER_SRGB = 13, TRANSFER_PQ = 16, TRANSFER_HLG = 18 };
enum { MATRIX_GBR = 0, MATRIX_UNSPECIFIED = 2, MATRIX_BT601 = 6 };

/* x and y of white, red, green and blue; NULL if the code names none. */
const double *cicp_chromaticities(uint8_t primaries);

bool cicp_names_transfer(uint8_t transfer);

/* Linear light for a level from 0 to 1. White, for HDR diffuse white, is 1. */
double cicp_to_light(uint8_t transfer, double level);
double srgb_to_light(double level);

/* From stored samples of `depth` bits to RGB from 0 to 1. False for a matrix that is not known. */
bool cicp_matrix(uint32_t matrix, uint32_t depth, bool limited_range, Affine *to_rgb);
