/* The routes for profiles that are tables: CMYK through our kernel, and the rest through lcms2. */
#include "convert/colour/routes.h"

#include <math.h>

enum { INK_TABLE_SIZE = INK_NODES * INK_NODES * INK_NODES * INK_NODES };

static cmsHTRANSFORM to_srgb(cmsHPROFILE profile, cmsUInt32Number flags)
{
    cmsHPROFILE srgb = cmsCreate_sRGBProfile();
    cmsHTRANSFORM transform = cmsCreateTransform(
        profile, cmsFormatterForColorspaceOfProfile(profile, sizeof(uint16_t), FALSE), srgb,
        TYPE_RGB_16, INTENT_RELATIVE_COLORIMETRIC,
        flags | cmsFLAGS_BLACKPOINTCOMPENSATION | cmsFLAGS_NOCACHE);
    cmsCloseProfile(srgb);
    return transform;
}

static uint32_t *tabulate_inks(cmsHTRANSFORM transform)
{
    uint32_t *table = g_new0(uint32_t, INK_TABLE_SIZE);
    for (uint32_t node = 0; node < INK_TABLE_SIZE; node++) {
        uint16_t inks[4];
        uint16_t rgb[3];
        for (uint32_t ink = 4, rest = node; ink-- > 0; rest /= INK_NODES) {
            inks[ink] = (uint16_t)(rest % INK_NODES * UINT16_MAX / (INK_NODES - 1));
        }
        cmsDoTransform(transform, inks, rgb, 1);
        for (int c = 0; c < 3; c++) {
            table[node] |= (uint32_t)(rgb[c] >> (16 - INK_NODE_BITS)) << INK_NODE_BITS * c;
        }
    }
    return table;
}

bool table_from_profile(Colour *colour, cmsHPROFILE profile, uint64_t pixels)
{
    /* A table, ours or lcms2's own, pays only where there are more pixels than it has nodes. */
    bool small = pixels < INK_TABLE_SIZE;
    bool inks = colour->channels == 4 && !small;
    cmsHTRANSFORM transform = to_srgb(profile, small || inks ? cmsFLAGS_NOOPTIMIZE : 0);
    if (transform == NULL) {
        return false;
    }
    if (inks) {
        colour->route = ROUTE_INKS;
        colour->inks = tabulate_inks(transform);
        cmsDeleteTransform(transform);
    } else {
        colour->route = ROUTE_LCMS;
        colour->transform = transform;
    }
    return true;
}

void table_apply_lcms(const Colour *colour, Run *run, size_t count)
{
    uint16_t stored[RUN_LENGTH * 4];
    uint16_t srgb[RUN_LENGTH * 3];
    for (size_t c = 0; c < colour->channels; c++) {
        for (size_t x = 0; x < count; x++) {
            float level = run->channel[c][x];
            stored[x * colour->channels + c] =
                (uint16_t)((level > 0 ? MIN(level, 1) : 0) * UINT16_MAX);
        }
    }
    cmsDoTransform(colour->transform, stored, srgb, (cmsUInt32Number)count);
    for (size_t c = 0; c < 3; c++) {
        for (size_t x = 0; x < count; x++) {
            run->channel[c][x] = (float)srgb[x * 3 + c] * (1.0F / UINT16_MAX);
        }
    }
}
