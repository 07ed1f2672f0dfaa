/* Sets up each route of a Colour. Those that return false leave it as it was. */
#pragma once

#include "convert/colour/colour.h"

/* For a grey or RGB profile that is only curves and a matrix. */
bool matrix_from_profile(Colour *colour, cmsHPROFILE profile);

/* For named primaries, and a power law or, where `gamma` is 0, an H.273 transfer curve. */
void matrix_from_primaries(Colour *colour, const double chromaticities[8], uint8_t transfer,
                           double gamma);

/* For any profile that lcms2 can use, on a page of so many pixels. */
bool table_from_profile(Colour *colour, cmsHPROFILE profile, uint64_t pixels);
void table_apply_lcms(const Colour *colour, Run *run, size_t count);
