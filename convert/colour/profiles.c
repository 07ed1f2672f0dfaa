/* Makes the sRGB profile of the outputs, and finds the press profile in force. */
#include "convert/colour/profiles.h"

#include "convert/colour/cicp.h"
#include "convert/source.h"

#include <errno.h>
#include <lcms2.h>
#include <vips/vips.h>

enum { SRGB_CURVE_POINTS = 256, ICC_DATE_OFFSET = 24 };

static void write_text(cmsHPROFILE profile, cmsTagSignature tag, const char *text)
{
    cmsMLU *words = cmsMLUalloc(NULL, 1);
    cmsMLUsetASCII(words, "en", "US", text);
    cmsWriteTag(profile, tag, words);
    cmsMLUfree(words);
}

/* Version 2 with a tabulated curve, since old software knows neither version 4 nor formulas. */
static cmsHPROFILE make_srgb(void)
{
    uint16_t points[SRGB_CURVE_POINTS];
    for (int i = 0; i < SRGB_CURVE_POINTS; i++) {
        points[i] = (uint16_t)lround(UINT16_MAX * srgb_to_light(i / (SRGB_CURVE_POINTS - 1.0)));
    }
    cmsHPROFILE profile = cmsCreate_sRGBProfile();
    cmsSetProfileVersion(profile, 2.1);
    cmsToneCurve *curve = cmsBuildTabulatedToneCurve16(NULL, SRGB_CURVE_POINTS, points);
    cmsWriteTag(profile, cmsSigRedTRCTag, curve);
    cmsFreeToneCurve(curve);
    write_text(profile, cmsSigProfileDescriptionTag, "sRGB");
    write_text(profile, cmsSigCopyrightTag, "No copyright");
    cmsWriteTag(profile, cmsSigChromaticityTag, NULL);
    return profile;
}

Span profile_srgb(void)
{
    static uint8_t bytes[2048];
    static cmsUInt32Number size;
    if (size == 0) {
        cmsHPROFILE profile = make_srgb();
        size = sizeof bytes;
        cmsSaveProfileToMem(profile, bytes, &size);
        cmsCloseProfile(profile);
        /* A fixed date, 2000-01-01, so that the same picture always gives the same bytes. */
        static const uint8_t date[12] = {2000 >> 8, 2000 & 0xff, 0, 1, 0, 1};
        memcpy(bytes + ICC_DATE_OFFSET, date, sizeof date);
    }
    return (Span){bytes, size};
}

static GBytes *built_in_cmyk(Job *job)
{
    VipsBlob *blob = NULL;
    if (VIPS_INIT("plainjpg") != 0 || vips_profile_load("cmyk", &blob, NULL) != 0) {
        job_fault(job, ENOENT, "loading libvips's press profile");
        return NULL;
    }
    VipsArea *area = VIPS_AREA(blob);
    return g_bytes_new_with_free_func(area->data, area->length, (GDestroyNotify)vips_area_unref,
                                      area);
}

GBytes *profile_cmyk(Job *job)
{
    if (job->request->cmyk_profile < 0) {
        return built_in_cmyk(job);
    }
    Source file;
    bool loaded = source_open(job, job->request->cmyk_profile, &file) && source_load(job, &file);
    GBytes *bytes = loaded ? g_bytes_new(file.whole.data, file.whole.size) : NULL;
    source_clear(&file);
    return bytes;
}
