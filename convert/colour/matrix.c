/* The matrix route: lcms2 gives the curves and the primaries, and the kernels apply them. */
#include "convert/colour/cicp.h"
#include "convert/colour/routes.h"

#include <math.h>

static const Affine identity = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

/* The many profiles called sRGB differ by this much in their matrices. */
static const float invisible = 0.002F;

/* The inverse of sRGB's primaries as lcms2 adapts them to D50. */
static const double xyz_to_srgb[3][3] = {
    {3.1341864, -1.6172090, -0.4906941},
    {-0.9787485, 1.9161301, 0.0334334},
    {0.0719639, -0.2289939, 1.4057537},
};

static bool read_matrix(cmsHPROFILE profile, Affine *matrix)
{
    static const cmsTagSignature tags[3] = {cmsSigRedColorantTag, cmsSigGreenColorantTag,
                                            cmsSigBlueColorantTag};
    *matrix = (Affine){0};
    for (int from = 0; from < 3; from++) {
        const cmsCIEXYZ *primary = cmsReadTag(profile, tags[from]);
        if (primary == NULL || !isfinite(primary->X + primary->Y + primary->Z)) {
            return false;
        }
        for (int to = 0; to < 3; to++) {
            const double *row = xyz_to_srgb[to];
            matrix->row[to][from] =
                (float)(row[0] * primary->X + row[1] * primary->Y + row[2] * primary->Z);
        }
    }
    return true;
}

static bool is_near_identity(const Affine *matrix, float tolerance)
{
    for (int to = 0; to < 3; to++) {
        for (int from = 0; from < 3; from++) {
            if (fabsf(matrix->row[to][from] - identity.row[to][from]) > tolerance) {
                return false;
            }
        }
    }
    return true;
}

static void choose_route(Colour *colour)
{
    bool srgb = colour->srgb_curve && is_near_identity(&colour->matrix, invisible);
    colour->route = srgb ? ROUTE_NONE : ROUTE_MATRIX;
}

bool colour_is_gentle(const Colour *colour)
{
    return colour->srgb_curve && !colour->highlights && is_near_identity(&colour->matrix, 0.25F);
}

/* To within so many 8-bit levels. */
static bool is_srgb_curve(const cmsToneCurve *curve, double tolerance)
{
    for (int level = 0; level <= 255; level += 5) {
        double light = cmsEvalToneCurveFloat(curve, (float)level / 255);
        if (!(light > srgb_to_light((level - tolerance) / 255) &&
              light < srgb_to_light((level + tolerance) / 255))) {
            return false;
        }
    }
    return true;
}

static bool are_alike(const cmsToneCurve *a, const cmsToneCurve *b)
{
    for (int level = 0; a != b && level <= 255; level++) {
        if (cmsEvalToneCurveFloat(a, (float)level / 255) !=
            cmsEvalToneCurveFloat(b, (float)level / 255)) {
            return false;
        }
    }
    return true;
}

static void tabulate(Colour *colour, const cmsToneCurve *const curves[3])
{
    colour->curve_count =
        are_alike(curves[0], curves[1]) && are_alike(curves[0], curves[2]) ? 1 : 3;
    colour->curves = g_new(Curve, colour->curve_count);
    for (uint32_t c = 0; c < colour->curve_count; c++) {
        for (int step = 0; step <= CURVE_STEPS; step++) {
            colour->curves[c].level[step] =
                cmsEvalToneCurveFloat(curves[c], (float)step / CURVE_STEPS);
        }
    }
}

bool matrix_from_profile(Colour *colour, cmsHPROFILE profile)
{
    static const cmsTagSignature tags[3] = {cmsSigRedTRCTag, cmsSigGreenTRCTag, cmsSigBlueTRCTag};
    bool grey = colour->channels == 1;
    Affine matrix = identity;
    if (!cmsIsMatrixShaper(profile) || cmsIsTag(profile, cmsSigAToB0Tag) ||
        cmsIsTag(profile, cmsSigAToB1Tag) || cmsGetPCS(profile) != cmsSigXYZData ||
        (!grey && !read_matrix(profile, &matrix))) {
        return false;
    }
    const cmsToneCurve *curves[3];
    /* A wide gamut magnifies any difference in the curve. */
    double tolerance = is_near_identity(&matrix, invisible) ? 0.5 : 0.05;
    bool srgb_curve = true;
    for (int c = 0; c < 3; c++) {
        curves[c] = cmsReadTag(profile, grey ? cmsSigGrayTRCTag : tags[c]);
        /* A raised black needs black point compensation, which is left to lcms2. */
        if (curves[c] == NULL || cmsEvalToneCurveFloat(curves[c], 0) > 1e-4) {
            return false;
        }
        srgb_curve = srgb_curve && is_srgb_curve(curves[c], tolerance);
    }
    colour->matrix = matrix;
    colour->srgb_curve = srgb_curve;
    choose_route(colour);
    if (!srgb_curve) {
        tabulate(colour, curves);
    }
    return true;
}

/* Primaries that make no sense count as sRGB's. */
static Affine matrix_of(const double xy[8])
{
    cmsCIExyY white = {xy[0], xy[1], 1};
    cmsCIExyYTRIPLE primaries = {{xy[2], xy[3], 1}, {xy[4], xy[5], 1}, {xy[6], xy[7], 1}};
    cmsHPROFILE profile = white.y > 0 ? cmsCreateRGBProfile(&white, &primaries, NULL) : NULL;
    if (profile == NULL) {
        return identity;
    }
    Affine matrix;
    bool read = read_matrix(profile, &matrix);
    cmsCloseProfile(profile);
    return read ? matrix : identity;
}

void matrix_from_primaries(Colour *colour, const double chromaticities[8], uint8_t transfer,
                           double gamma)
{
    colour->matrix =
        chromaticities != NULL && colour->channels == 3 ? matrix_of(chromaticities) : identity;
    colour->srgb_curve = gamma == 0 && cicp_to_light(transfer, 0.5) == srgb_to_light(0.5);
    choose_route(colour);
    if (colour->srgb_curve || (gamma == 0 && transfer == TRANSFER_LINEAR)) {
        return;
    }
    colour->hlg = transfer == TRANSFER_HLG;
    colour->curve_count = 1;
    colour->curves = g_new(Curve, 1);
    for (int step = 0; step <= CURVE_STEPS; step++) {
        double level = (double)step / CURVE_STEPS;
        colour->curves->level[step] =
            (float)(gamma != 0 ? pow(level, gamma) : cicp_to_light(transfer, level));
    }
}
