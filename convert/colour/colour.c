/*
 * Decides what a page's colours mean: its ICC profile, else its H.273 codes, else its gamma and
 * chromaticities, else sRGB. CMYK with no usable profile goes through the press profile.
 */
#include "convert/colour/colour.h"

#include "convert/colour/cicp.h"
#include "convert/colour/profiles.h"
#include "convert/colour/routes.h"

#include <errno.h>

enum { ICC_CICP_TAG = 0x63696370 };

static bool is_hdr(uint8_t transfer)
{
    return transfer == TRANSFER_PQ || transfer == TRANSFER_HLG;
}

/* A profile cannot describe HDR, but may name it in a tag of H.273 codes. */
static bool use_hdr_tag(cmsHPROFILE profile, Colour *colour)
{
    uint8_t tag[12];
    if (colour->channels == 4 ||
        cmsReadRawTag(profile, (cmsTagSignature)ICC_CICP_TAG, tag, sizeof tag) != sizeof tag ||
        !is_hdr(tag[9])) {
        return false;
    }
    matrix_from_primaries(colour, cicp_chromaticities(tag[8]), tag[9], 0);
    colour->highlights = true;
    return true;
}

/* A damaged profile may still parse. No real one shows white as dark, or black as light. */
static bool is_plausible(const Colour *colour)
{
    Run run = {0};
    for (uint32_t c = 0; c < colour->channels; c++) {
        run.channel[c][colour->channels == 4 ? 0 : 1] = 1;
    }
    colour_apply(colour, &portable_kernels, &run, 2);
    float black = run.channel[0][0] + run.channel[1][0] + run.channel[2][0];
    float white = run.channel[0][1] + run.channel[1][1] + run.channel[2][1];
    return colour->route == ROUTE_LCMS && colour->channels == 3 ? white != black
                                                                : white - black > 1.5F;
}

/* Takes the profile, which may be NULL. */
static bool use_profile(const Page *page, cmsHPROFILE profile, Colour *colour)
{
    static const cmsColorSpaceSignature spaces[] = {[MODEL_GREY] = cmsSigGrayData,
                                                    [MODEL_RGB] = cmsSigRgbData,
                                                    [MODEL_CMYK] = cmsSigCmykData,
                                                    [MODEL_LAB] = cmsSigLabData};
    if (profile == NULL) {
        return false;
    }
    bool used = cmsGetColorSpace(profile) == spaces[page->model] &&
                cmsGetDeviceClass(profile) != cmsSigLinkClass &&
                (use_hdr_tag(profile, colour) || matrix_from_profile(colour, profile) ||
                 table_from_profile(colour, profile, (uint64_t)page->width * page->height)) &&
                is_plausible(colour);
    cmsCloseProfile(profile);
    if (!used) {
        colour_clear(colour);
    }
    return used;
}

static bool use_icc(const Page *page, Span icc, Colour *colour)
{
    return use_profile(page, cmsOpenProfileFromMem(icc.data, (cmsUInt32Number)icc.size), colour);
}

static bool use_press_profile(Job *job, const Page *page, Colour *colour)
{
    g_autoptr(GBytes) profile = profile_cmyk(job);
    if (profile == NULL) {
        return false;
    }
    Span icc = {g_bytes_get_data(profile, NULL), g_bytes_get_size(profile)};
    return use_icc(page, icc, colour) ||
           job_fault(job, EINVAL, "reading cmyk_profile as a CMYK profile");
}

static void use_description(const Page *page, Colour *colour)
{
    const ColourTags *tags = &page->colour;
    const double *chromaticities = cicp_chromaticities(tags->cicp_primaries);
    if (chromaticities == NULL && tags->chromaticities[1] > 0) {
        chromaticities = tags->chromaticities;
    }
    if (chromaticities == NULL && is_hdr(tags->cicp_transfer)) {
        chromaticities = cicp_chromaticities(PRIMARIES_BT2020);
    }
    if (cicp_names_transfer(tags->cicp_transfer)) {
        matrix_from_primaries(colour, chromaticities, tags->cicp_transfer, 0);
    } else {
        uint8_t transfer = page->sample == SAMPLE_F32 ? TRANSFER_LINEAR : TRANSFER_SRGB;
        matrix_from_primaries(colour, chromaticities, transfer, tags->gamma);
    }
    colour->highlights = tags->highlights || is_hdr(tags->cicp_transfer);
}

bool colour_choose(Job *job, const Page *page, Colour *colour)
{
    *colour = (Colour){.channels = model_channels(page->model)};
    if (page->model == MODEL_LAB) {
        return use_profile(page, cmsCreateLab4Profile(NULL), colour) ||
               job_fault(job, ENOMEM, "setting up Lab colour");
    }
    /* Beside codes that name HDR, a profile is only a stand-in for viewers that know none. */
    bool tagged = page->colour.icc.size > 0 && !is_hdr(page->colour.cicp_transfer);
    if (tagged && !use_icc(page, page->colour.icc, colour)) {
        job_note(job, NOTE_PROFILE_IGNORED, 0);
        tagged = false;
    }
    if (page->model == MODEL_CMYK) {
        job_note(job, tagged ? NOTE_CMYK : NOTE_CMYK_UNTAGGED, 0);
        return tagged || use_press_profile(job, page, colour);
    }
    if (!tagged) {
        use_description(page, colour);
    }
    if (colour->highlights) {
        job_note(job, NOTE_HDR_TONE_MAPPED, 0);
    }
    return true;
}

void colour_clear(Colour *colour)
{
    g_free(colour->curves);
    g_free(colour->inks);
    if (colour->transform != NULL) {
        cmsDeleteTransform(colour->transform);
    }
    *colour = (Colour){.channels = colour->channels};
}

static void apply_matrix_route(const Colour *colour, const Kernels *kernels, Run *run, size_t count)
{
    for (uint32_t c = 0; c < 3; c++) {
        if (colour->srgb_curve) {
            kernels->decode_srgb(run->channel[c], count);
        } else if (colour->curves != NULL) {
            kernels->apply_curve(&colour->curves[c % colour->curve_count], run->channel[c], count);
        }
    }
    if (colour->hlg) {
        kernels->apply_hlg_gamma(run, count);
    }
    kernels->apply_matrix(&colour->matrix, run, count);
    if (colour->highlights) {
        kernels->tone_map(run, count);
    }
    for (int c = 0; c < 3; c++) {
        kernels->encode_srgb(run->channel[c], count);
    }
}

void colour_apply(const Colour *colour, const Kernels *kernels, Run *run, size_t count)
{
    for (int c = 1; colour->channels == 1 && c < 3; c++) {
        memcpy(run->channel[c], run->channel[0], sizeof run->channel[0]);
    }
    switch (colour->route) {
    case ROUTE_NONE:
        break;
    case ROUTE_MATRIX:
        apply_matrix_route(colour, kernels, run, count);
        break;
    case ROUTE_INKS:
        kernels->apply_inks(colour->inks, run, count);
        break;
    case ROUTE_LCMS:
        table_apply_lcms(colour, run, count);
        break;
    }
}
