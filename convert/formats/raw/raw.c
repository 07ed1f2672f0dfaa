/* Camera RAW: the camera's own JPEG where it is full size, else the sensor's data, developed. */
#include "convert/formats/raw/raw.h"
#include "convert/formats/reader.h"
#include "convert/formats/shared/embedded.h"
#include "convert/formats/shared/ending.h"
#include "convert/formats/shared/text.h"

#include <time.h>

enum {
    FULL_SIZE_PER_CENT = 90, /* the sensor has a border that the picture leaves out */
    BLANK_AT_END = 65536,    /* makers pad their files with less than this */
    FIRST_TURNED_ORIENTATION = 5,
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(libraw_data_t, libraw_close)

static bool sniff(Job *job, Source *source)
{
    g_auto(TiffSurvey) survey = tiff_survey(job, source);
    const char *format = raw_identify(source->head, &survey);
    if (format) {
        job_name_format(job, format);
    }
    return format != NULL;
}

static void fill_gap(Facts *facts, Fact fact, const char *text)
{
    if (!facts->text[fact][0]) {
        g_strlcpy(facts->text[fact], text, sizeof facts->text[fact]);
    }
}

static void add_libraw_facts(const libraw_data_t *raw, Facts *facts)
{
    static const uint8_t orientation_of_flip[8] = {1, 2, 4, 3, 5, 8, 6, 7};
    fill_gap(facts, FACT_MAKE, raw->idata.make);
    fill_gap(facts, FACT_MODEL, raw->idata.model);
    fill_gap(facts, FACT_ARTIST, raw->other.artist);
    struct tm taken;
    char date[20];
    if (raw->other.timestamp > 0 && localtime_r(&raw->other.timestamp, &taken) &&
        strftime(date, sizeof date, "%Y:%m:%d %H:%M:%S", &taken)) {
        fill_gap(facts, FACT_DATE, date);
    }
    facts->orientation = facts->orientation ?: orientation_of_flip[raw->sizes.flip & 7];
    facts->is_adobe_rgb =
        !raw->idata.dng_version && raw->color.ExifColorSpace == LIBRAW_COLORSPACE_AdobeRGB;
}

/* One side is enough, since a camera set to 16:9 or 1:1 crops the other. */
static bool is_full_size(RawPreview preview, RawSize sensor)
{
    double longer = (double)MAX(preview.width, preview.height) * 100 / FULL_SIZE_PER_CENT;
    double shorter = (double)MIN(preview.width, preview.height) * 100 / FULL_SIZE_PER_CENT;
    return sensor.width > 0 && sensor.height > 0 &&
           (longer >= (double)MAX(sensor.width, sensor.height) ||
            shorter >= (double)MIN(sensor.width, sensor.height));
}

static bool render_preview(Job *job, RawPreview preview, RawSize sensor, Facts facts)
{
    if (preview.height > preview.width && sensor.width > sensor.height &&
        facts.orientation >= FIRST_TURNED_ORIENTATION) {
        facts.orientation = 1; /* the phone has turned it already */
    }
    job_note(job, NOTE_RAW_PREVIEW, 0);
    g_autoptr(GBytes) exif = facts_to_exif(&facts);
    return embedded_render(job, preview.jpeg, &(Page){.exif = span_of_bytes(exif)});
}

static bool read_raw(Job *job, Source *source)
{
    g_auto(TiffSurvey) survey = tiff_survey(job, source);
    if (!tiff_survey_check(job, &survey) || !source_load(job, source) ||
        !raw_check_end(job, source, &survey)) {
        return false;
    }
    g_autoptr(libraw_data_t) raw = libraw_init(0);
    libraw_set_dataerror_handler(raw, NULL, NULL);
    raw->params.use_camera_wb = 1;
    int error = libraw_open_buffer(raw, (void *)source->whole.data, source->whole.size);
    if (!error) {
        add_libraw_facts(raw, &survey.facts);
    }
    if (job->recipe->raw == RAW_PREFER_PREVIEW) {
        RawPreview preview = raw_find_preview(source->whole, &survey);
        RawSize sensor = error ? raw_stated_size(source->whole, &survey)
                               : (RawSize){raw->sizes.width, raw->sizes.height};
        if (is_full_size(preview, sensor)) {
            return render_preview(job, preview, sensor, survey.facts);
        }
    }
    if (source_zero_tail(job, source, BLANK_AT_END) == BLANK_AT_END) {
        return ending_refuse_zeros(job);
    }
    return error ? raw_refuse(job, source, error) : raw_develop(job, source, raw, &survey.facts);
}

const Reader raw_reader = {.format = "RAW",
                           .traits = TRAIT_UNPROVEN_END,
                           .stands_alone = true,
                           .sniff = sniff,
                           .read = read_raw};
