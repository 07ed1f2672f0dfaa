/* Both forms of the colour kernels, against lcms2. */
#include "convert/colour/cicp.h"
#include "convert/colour/colour.h"
#include "convert/colour/profiles.h"

#include <math.h>

enum { RUNS = 1000 };

typedef struct {
    double worst, mean;
} Error;

static void reserve_memory(uint64_t bytes)
{
    (void)bytes;
}

static const Host host = {.reserve_memory = reserve_memory};
static const Recipe recipe = {.limits.memory = UINT32_MAX};
static const ConvertRequest request = {.cmyk_profile = -1, .recipe = &recipe, .host = &host};

/* Often at an end of the range, where a matrix cancels a bright channel into a dark one. */
static uint8_t any_level(GRand *chance)
{
    int32_t level = g_rand_int_range(chance, -30, 286);
    return (uint8_t)CLAMP(level, 0, 255);
}

/* In 8-bit levels, from what lcms2 gives at its most exact. */
static Error error_of(const Kernels *kernels, const Colour *colour, cmsHPROFILE profile)
{
    cmsHPROFILE srgb = cmsCreate_sRGBProfile();
    cmsHTRANSFORM exact = cmsCreateTransform(
        profile, cmsFormatterForColorspaceOfProfile(profile, 1, FALSE), srgb, TYPE_RGB_16,
        INTENT_RELATIVE_COLORIMETRIC, cmsFLAGS_NOOPTIMIZE | cmsFLAGS_BLACKPOINTCOMPENSATION);
    g_autoptr(GRand) chance = g_rand_new_with_seed(1);
    Error error = {0};
    for (int i = 0; i < RUNS; i++) {
        uint8_t stored[(RUN_LENGTH + KERNEL_STEP) * 4];
        for (size_t k = 0; k < sizeof stored; k++) {
            stored[k] = any_level(chance);
        }
        uint16_t wanted[RUN_LENGTH][3];
        cmsDoTransform(exact, stored, wanted, RUN_LENGTH);
        Run run;
        kernels->unpack_bytes(stored, colour->channels, &run, RUN_LENGTH);
        colour_apply(colour, kernels, &run, RUN_LENGTH);
        for (int k = 0; k < 3 * RUN_LENGTH; k++) {
            int x = k / 3;
            double off = fabs(run.channel[k % 3][x] * 255.0 - wanted[x][k % 3] / 257.0);
            error.worst = fmax(error.worst, off);
            error.mean += off / (3.0 * RUN_LENGTH * RUNS);
        }
    }
    cmsDeleteTransform(exact);
    cmsCloseProfile(srgb);
    return error;
}

static void check_icc(Span icc, ColourModel model, Route route, Error most)
{
    Job job = {.request = &request, .recipe = &recipe, .verdict = &(Verdict){0}};
    Page page = {.width = 4000, .height = 3000, .model = model, .colour.icc = icc};
    g_auto(Colour) colour = {0};
    g_assert_true(colour_choose(&job, &page, &colour));
    g_assert_cmpint(colour.route, ==, route);
    cmsHPROFILE profile = cmsOpenProfileFromMem(icc.data, (cmsUInt32Number)icc.size);
    const Kernels *forms[] = {&portable_kernels, best_kernels()};
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        Error error = error_of(forms[i], &colour, profile);
        g_test_message("worst %.2f, mean %.3f", error.worst, error.mean);
        g_assert_cmpfloat(error.worst, <=, most.worst);
        g_assert_cmpfloat(error.mean, <=, most.mean);
    }
    cmsCloseProfile(profile);
}

static void check_within_a_level(cmsHPROFILE profile, ColourModel model, Route route)
{
    uint8_t icc[4096];
    cmsUInt32Number size = sizeof icc;
    g_assert_true(cmsSaveProfileToMem(profile, icc, &size));
    cmsCloseProfile(profile);
    check_icc((Span){icc, size}, model, route, (Error){.worst = 1, .mean = 0.1});
}

/* A gamma of 0 stands for sRGB's curve. */
static cmsToneCurve *curve_of(double gamma)
{
    static const double srgb[] = {2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
    return gamma > 0 ? cmsBuildGamma(NULL, gamma) : cmsBuildParametricToneCurve(NULL, 4, srgb);
}

static void test_matrix_profiles(void)
{
    static const cmsCIExyY d65 = {0.3127, 0.3290, 1};
    static const cmsCIExyYTRIPLE p3 = {{0.68, 0.32, 1}, {0.265, 0.69, 1}, {0.15, 0.06, 1}};
    static const cmsCIExyYTRIPLE adobe = {{0.64, 0.33, 1}, {0.21, 0.71, 1}, {0.15, 0.06, 1}};
    static const cmsCIExyYTRIPLE prophoto = {
        {0.7347, 0.2653, 1}, {0.1596, 0.8404, 1}, {0.0366, 0.0001, 1}};
    const struct {
        const cmsCIExyY *white;
        const cmsCIExyYTRIPLE *primaries;
        double gammas[3];
    } spaces[] = {{&d65, &p3, {0, 0, 0}},
                  {&d65, &adobe, {2.2, 2.2, 2.2}},
                  {cmsD50_xyY(), &prophoto, {1.8, 1.8, 1.8}},
                  {&d65, &p3, {1, 1, 1}},
                  {&d65, &p3, {1.9, 2.6, 0}},
                  {&d65, &adobe, {0.8, 0.8, 0.8}}};
    for (size_t i = 0; i < G_N_ELEMENTS(spaces); i++) {
        const double *gammas = spaces[i].gammas;
        cmsToneCurve *curves[3] = {curve_of(gammas[0]), curve_of(gammas[1]), curve_of(gammas[2])};
        check_within_a_level(cmsCreateRGBProfile(spaces[i].white, spaces[i].primaries, curves),
                             MODEL_RGB, ROUTE_MATRIX);
        cmsFreeToneCurveTriple(curves);
    }
}

static void test_grey_profile(void)
{
    cmsToneCurve *curve = curve_of(1.8);
    check_within_a_level(cmsCreateGrayProfile(cmsD50_xyY(), curve), MODEL_GREY, ROUTE_MATRIX);
    cmsFreeToneCurve(curve);
}

static void test_srgb_is_recognised(void)
{
    check_within_a_level(cmsCreate_sRGBProfile(), MODEL_RGB, ROUTE_NONE);
    check_icc(profile_srgb(), MODEL_RGB, ROUTE_NONE, (Error){.worst = 1, .mean = 0.1});
}

/* A table of 17 nodes, which is lcms2's own default, is furthest off where sRGB clips. */
static void test_inks(void)
{
    Job job = {.request = &request, .recipe = &recipe, .verdict = &(Verdict){0}};
    g_autoptr(GBytes) press = profile_cmyk(&job);
    Span icc = {g_bytes_get_data(press, NULL), g_bytes_get_size(press)};
    check_icc(icc, MODEL_CMYK, ROUTE_INKS, (Error){.worst = 30, .mean = 0.5});
}

typedef struct {
    uint8_t upper[2 * RUN_LENGTH], lower[2 * RUN_LENGTH], blue[RUN_LENGTH], red[RUN_LENGTH];
    uint8_t halved[RUN_LENGTH];
} Samples;

static Samples recoloured_and_halved(const Kernels *kernels)
{
    g_autoptr(GRand) chance = g_rand_new_with_seed(1);
    Samples samples;
    for (size_t i = 0; i < sizeof samples; i++) {
        ((uint8_t *)&samples)[i] = any_level(chance);
    }
    Squares squares = {samples.upper, samples.lower, samples.blue, samples.red};
    Affine to_rgb;
    cicp_matrix(MATRIX_BT601, 8, false, &to_rgb);
    Run run;
    kernels->unpack_squares(&squares, &to_rgb, &run, RUN_LENGTH);
    kernels->decode_srgb(run.channel[1], RUN_LENGTH);
    kernels->pack_squares(&run, &squares, RUN_LENGTH);
    kernels->halve_rows(samples.upper, samples.lower, samples.halved, RUN_LENGTH);
    return samples;
}

static void test_forms_agree_on_squares(void)
{
    Samples portable = recoloured_and_halved(&portable_kernels);
    Samples best = recoloured_and_halved(best_kernels());
    for (size_t i = 0; i < sizeof best; i++) {
        g_assert_cmpint(abs(((uint8_t *)&portable)[i] - ((uint8_t *)&best)[i]), <=, 1);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/kernels/matrix-profiles", test_matrix_profiles);
    g_test_add_func("/kernels/grey-profile", test_grey_profile);
    g_test_add_func("/kernels/srgb-is-recognised", test_srgb_is_recognised);
    g_test_add_func("/kernels/inks", test_inks);
    g_test_add_func("/kernels/forms-agree-on-squares", test_forms_agree_on_squares);
    return g_test_run();
}
