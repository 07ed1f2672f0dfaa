/* Makes the sRGB profile of the outputs, and finds the press profile in force. */
#include "convert/colour/profiles.h"

#include "convert/colour/cicp.h"
#include "convert/source.h"

#include <errno.h>
#include <fcntl.h>
#include <lcms2.h>
#include <math.h>
#include <unistd.h>

/* Ghostscript's SWOP profile: the press that design software assumes unless it is told another. */
#define PRESS_PROFILE "/usr/share/color/icc/ghostscript/default_cmyk.icc"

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
        cmsSaveProfileToMem(profile, NULL, &size);
        g_assert(size <= sizeof bytes);
        cmsSaveProfileToMem(profile, bytes, &size);
        cmsCloseProfile(profile);
        /* A fixed date, 2000-01-01, so that the same picture always gives the same bytes. */
        static const uint8_t date[12] = {2000 >> 8, 2000 & 0xff, 0, 1, 0, 1};
        memcpy(bytes + ICC_DATE_OFFSET, date, sizeof date);
    }
    return (Span){bytes, size};
}

static GBytes *read_profile(Job *job, int fd)
{
    Source file;
    bool loaded = source_open(job, fd, &file) && source_load(job, &file);
    GBytes *bytes = loaded ? g_bytes_new(file.whole.data, file.whole.size) : NULL;
    source_clear(&file);
    return bytes;
}

GBytes *profile_cmyk(Job *job)
{
    if (job->request->cmyk_profile >= 0) {
        return read_profile(job, job->request->cmyk_profile);
    }
    int fd = open(PRESS_PROFILE, O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        job_fault(job, errno, "opening " PRESS_PROFILE " (package libgs-common)");
        return NULL;
    }
    GBytes *bytes = read_profile(job, fd);
    close(fd);
    return bytes;
}
