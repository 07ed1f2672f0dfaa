/* Develops a camera's sensor data with LibRaw: the camera's white balance, into sRGB. */
#include "convert/formats/raw/raw.h"
#include "convert/formats/shared/ending.h"
#include "convert/formats/shared/rows.h"
#include "convert/formats/shared/text.h"

#include <dlfcn.h>

enum {
    BYTES_PER_PIXEL = 2 + 8 + 3,      /* the sensor's, LibRaw's four channels, and the result */
    LARGEST_WITHOUT_MATRIX = 6000000, /* a few early cameras have none, and need none */
};

bool raw_refuse(Job *job, const Source *source, int error)
{
    switch (error) {
    case LIBRAW_FILE_UNSUPPORTED:
    case LIBRAW_NOT_IMPLEMENTED:
        return job_refuse(job, CAUSE_UNSUPPORTED_CAMERA,
                          "LibRaw %s cannot develop it, and no full-size JPEG stands in",
                          libraw_version());
    case LIBRAW_IO_ERROR:
        return job_refuse(job, CAUSE_CUT_SHORT, "the sensor data runs past the end of the file");
    case LIBRAW_TOO_BIG:
    case LIBRAW_UNSUFFICIENT_MEMORY:
        return job_refuse(job, CAUSE_TOO_MUCH_MEMORY, "%s", libraw_strerror(error));
    default:
        return ending_refuse_undecodable(job, source, libraw_strerror(error));
    }
}

/* The types of this callback's parameters differ between LibRaw's versions; it uses the first. */
static void hear_data_error(bool *is_damaged)
{
    *is_damaged = true;
}

/* Without its colour matrix, a camera newer than LibRaw would come out with false colours. */
static bool knows_colours(const libraw_data_t *raw)
{
    const libraw_colordata_t *colour = &raw->color;
    return raw->idata.colors == 1 || raw->idata.dng_version || raw->idata.filters == 0 ||
           colour->rgb_cam[0][0] != 1 || colour->rgb_cam[0][1] != 0 ||
           raw->sizes.width * raw->sizes.height <= LARGEST_WITHOUT_MATRIX;
}

/* Taking each 2x2 cell as one pixel is four times as fast, and enough for a small print. */
static bool half_size_serves(const Job *job, const libraw_data_t *raw, const Facts *facts)
{
    Page page = {
        .width = raw->sizes.width, .height = raw->sizes.height, .orientation = facts->orientation};
    uint32_t width;
    uint32_t height;
    page_needed_size(job, &page, &width, &height);
    return width <= page.width / 2 && height <= page.height / 2;
}

/* Left alone, LibRaw's OpenMP takes every core and spins on them, though other jobs are running. */
static void limit_threads(const Job *job)
{
    void (*set_threads)(int) = dlsym(RTLD_DEFAULT, "omp_set_num_threads");
    if (set_threads) {
        set_threads((int)job->request->threads);
    }
}

/* Each stage's input goes as soon as it can: kept, they would add a third to the peak. */
static int process(Source *source, libraw_data_t *raw)
{
    bool is_damaged = false;
    libraw_set_dataerror_handler(raw, (data_callback)(void (*)(void))hear_data_error, &is_damaged);
    int error = libraw_unpack(raw);
    libraw_set_dataerror_handler(raw, NULL, NULL);
    if (error || is_damaged) {
        return error ?: LIBRAW_DATA_ERROR;
    }
    /* Phase One's corrections are read from the file while developing. */
    if (!g_str_has_prefix(libraw_unpack_function_name(raw), "phase_one")) {
        libraw_recycle_datastream(raw);
        source_unload(source);
    }
    error = libraw_dcraw_process(raw);
    if (!error) {
        const libraw_rawdata_t *sensor = &raw->rawdata;
        job_discard(sensor->raw_image, (size_t)sensor->sizes.raw_pitch * sensor->sizes.raw_height);
    }
    return error;
}

bool raw_develop(Job *job, Source *source, libraw_data_t *raw, const Facts *facts)
{
    if (!knows_colours(raw)) {
        return raw_refuse(job, source, LIBRAW_FILE_UNSUPPORTED);
    }
    uint64_t pixels = (uint64_t)raw->sizes.raw_width * raw->sizes.raw_height;
    if (!job_allow_size(job, raw->sizes.width, raw->sizes.height) ||
        !job_reserve(job, pixels * BYTES_PER_PIXEL)) {
        return false;
    }
    raw->params.half_size = half_size_serves(job, raw, facts);
    raw->params.user_flip = 0;
    libraw_set_gamma(raw, 0, 1 / 2.4F);
    libraw_set_gamma(raw, 1, 12.92F);
    limit_threads(job);
    job_prepare_heap(pixels * BYTES_PER_PIXEL);
    int error = process(source, raw);
    libraw_processed_image_t *image = error ? NULL : libraw_dcraw_make_mem_image(raw, &error);
    if (!image) {
        return raw_refuse(job, source, error);
    }
    libraw_free_image(raw);
    if (image->colors != 1 && image->colors != 3) {
        libraw_dcraw_clear_mem(image);
        return raw_refuse(job, source, LIBRAW_FILE_UNSUPPORTED);
    }
    Facts developed = *facts;
    developed.is_adobe_rgb = false;
    g_autoptr(GBytes) exif = facts_to_exif(&developed);
    Page page = {.width = image->width,
                 .height = image->height,
                 .model = image->colors == 1 ? MODEL_GREY : MODEL_RGB,
                 .exif = span_of_bytes(exif)};
    job_note(job, NOTE_RAW_DEVELOPED, 0);
    bool rendered = rows_render_packed(job, page, image->data);
    libraw_dcraw_clear_mem(image);
    return rendered;
}
