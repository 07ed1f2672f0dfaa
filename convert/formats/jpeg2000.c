/*
 * JPEG 2000 through OpenJPEG, as a JP2 file or a bare codestream. Not through libvips, which in
 * Debian 12 takes CMYK for RGB with alpha, and needs twice as long for a picture without tiles.
 */
#include "convert/formats/reader.h"
#include "convert/formats/shared/ending.h"
#include "convert/formats/shared/rows.h"
#include "convert/formats/shared/text.h"

#include <glib.h>
#include <math.h>
#include <openjpeg.h>

#define JP2_SIGNATURE SPAN_OF("\0\0\0\x0CjP  \r\n\x87\n")
#define CODESTREAM_START SPAN_OF("\xFF\x4F\xFF\x51")
#define CODESTREAM_END "\xFF\xD9"

enum {
    BYTES_PER_SAMPLE = 6, /* the decoded planes, and OpenJPEG's work on them */
    HOLE_SIZE = 4096,     /* shorter runs of zeros may be empty packets */
};

typedef struct {
    opj_image_t *image;
    Page page;
    bool is_ycc;
    char error[128];
} Jpeg2000;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(opj_codec_t, opj_destroy_codec)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(opj_stream_t, opj_stream_destroy)

static bool sniff(Job *job, Source *source)
{
    (void)job;
    return span_has(source->head, 0, JP2_SIGNATURE) || span_has(source->head, 0, CODESTREAM_START);
}

static OPJ_SIZE_T supply(void *into, OPJ_SIZE_T size, void *input)
{
    Span bytes = cursor_take(input, MIN(size, cursor_left(input)));
    if (bytes.size == 0) {
        return (OPJ_SIZE_T)-1;
    }
    memcpy(into, bytes.data, bytes.size);
    return bytes.size;
}

static OPJ_BOOL seek(OPJ_OFF_T offset, void *input)
{
    cursor_seek(input, (uint64_t)offset);
    return !((Cursor *)input)->overrun;
}

static OPJ_OFF_T skip(OPJ_OFF_T distance, void *input)
{
    return seek((OPJ_OFF_T)((Cursor *)input)->at + distance, input) ? distance : -1;
}

static void keep_error(const char *message, void *state)
{
    Jpeg2000 *picture = state;
    g_strlcpy(picture->error, message, sizeof picture->error);
    g_strchomp(picture->error);
}

/* The arithmetic decoder makes pixels of anything, so only the end mark shows that all is there. */
static bool check_end(Job *job, const Source *source)
{
    Span codestream = span_from(source->whole, span_find(source->whole, CODESTREAM_START));
    Cursor box = cursor_big(source->whole);
    cursor_seek(&box, source->size - codestream.size - 8);
    uint32_t box_size = cursor_u32(&box);
    if (span_has(cursor_take(&box, 4), 0, SPAN_OF("jp2c")) && box_size > 8) {
        codestream = span_first(codestream, box_size - 8);
    }
    if (text_contains(span_last(codestream, 16), CODESTREAM_END)) {
        return !span_has_zeros(codestream, HOLE_SIZE) ||
               job_refuse(job, CAUSE_DAMAGED, "part of it is overwritten with zeros");
    }
    return source_zero_tail(job, source, 2) == 2
               ? ending_refuse_zeros(job)
               : job_refuse(job, CAUSE_CUT_SHORT, "the codestream has no end mark");
}

/* The display resolution, else that of the capture: a fraction and a power of ten, per metre. */
static void read_density(Span head, Page *page)
{
    Span header = span_first(head, span_find(head, CODESTREAM_START));
    Cursor box = cursor_big(text_after(header, text_contains(header, "resd") ? "resd" : "resc"));
    double fractions[2];
    for (size_t i = 0; i < 2; i++) {
        double numerator = cursor_u16(&box);
        uint16_t denominator = cursor_u16(&box);
        fractions[i] = denominator ? numerator / denominator * 0.0254 : 0;
    }
    page->y_dpi = fractions[0] * pow(10, (int8_t)cursor_u8(&box));
    page->x_dpi = fractions[1] * pow(10, (int8_t)cursor_u8(&box));
}

static bool describe(Job *job, Jpeg2000 *picture)
{
    const opj_image_t *image = picture->image;
    Page *page = &picture->page;
    page->colour.icc = (Span){image->icc_profile_buf, image->icc_profile_len};
    bool is_cmyk =
        image->color_space == OPJ_CLRSPC_CMYK || span_has(page->colour.icc, 16, SPAN_OF("CMYK"));
    page->model = image->numcomps < 3 ? MODEL_GREY : is_cmyk ? MODEL_CMYK : MODEL_RGB;
    uint32_t colours = model_channels(page->model);
    bool is_lab = image->icc_profile_buf && image->icc_profile_len == 0;
    if (is_lab || image->color_space == OPJ_CLRSPC_EYCC || image->numcomps < colours) {
        return job_refuse(job, CAUSE_UNSUPPORTED_FORM, "its colour space is not read");
    }
    page->alpha = image->numcomps == colours + 1 ? ALPHA_STRAIGHT : ALPHA_NONE;
    picture->is_ycc = page->model == MODEL_RGB && (image->color_space == OPJ_CLRSPC_SYCC ||
                                                   image->comps[1].dx > image->comps[0].dx);
    page->sample = image->comps[0].prec > 8 || picture->is_ycc ? SAMPLE_U16 : SAMPLE_U8;
    page->width = image->comps[0].w;
    page->height = image->comps[0].h;
    for (uint32_t i = 0; i < page_channels(page); i++) {
        const opj_image_comp_t *plane = &image->comps[i];
        if (!plane->data || !plane->w || !plane->h || plane->prec < 1 || plane->prec > 31) {
            return job_refuse(job, CAUSE_DAMAGED, "a component has no samples");
        }
    }
    return true;
}

/* Puts a plane's row into every `channels`th place. Chroma may have fewer samples than pixels. */
static void interleave(const Jpeg2000 *picture, uint32_t channel, size_t y, uint8_t *row)
{
    const opj_image_comp_t *first = picture->image->comps;
    const opj_image_comp_t plane = first[channel];
    size_t channels = page_channels(&picture->page);
    size_t width = picture->page.width;
    bool is_deep = picture->page.sample == SAMPLE_U16;
    const int32_t *samples = plane.data + MIN(y * first->dy / plane.dy, plane.h - 1) * plane.w;
    int64_t offset = plane.sgnd ? 1LL << (plane.prec - 1) : 0;
    int64_t most = (1LL << plane.prec) - 1;
    int64_t scale = ((int64_t)(is_deep ? UINT16_MAX : UINT8_MAX) << 32) / most;
    for (size_t x = 0; x < width; x++) {
        size_t from = plane.w == width ? x : MIN(x * first->dx / plane.dx, plane.w - 1);
        int64_t value = (CLAMP(samples[from] + offset, 0, most) * scale + INT32_MAX) >> 32;
        if (is_deep) {
            ((uint16_t *)row)[x * channels + channel] = (uint16_t)value;
        } else {
            row[x * channels + channel] = (uint8_t)value;
        }
    }
}

static void ycc_to_rgb(uint16_t *pixel)
{
    float blue = (float)pixel[1] - 0x8080;
    float red = (float)pixel[2] - 0x8080;
    float luma = pixel[0];
    float rgb[] = {luma + 1.402F * red, luma - 0.344136F * blue - 0.714136F * red,
                   luma + 1.772F * blue};
    for (size_t i = 0; i < 3; i++) {
        pixel[i] = (uint16_t)CLAMP(rgb[i], 0, UINT16_MAX);
    }
}

static bool make_row(Job *job, void *state, uint32_t y, uint8_t *row)
{
    (void)job;
    const Jpeg2000 *picture = state;
    uint32_t channels = page_channels(&picture->page);
    for (uint32_t channel = 0; channel < channels; channel++) {
        interleave(picture, channel, y, row);
    }
    for (size_t x = 0; picture->is_ycc && x < picture->page.width; x++) {
        ycc_to_rgb((uint16_t *)row + x * channels);
    }
    return true;
}

static bool decode(Job *job, const Source *source, Jpeg2000 *picture)
{
    Cursor input = cursor_big(source->whole);
    g_autoptr(opj_stream_t) stream = opj_stream_default_create(OPJ_TRUE);
    opj_stream_set_user_data(stream, &input, NULL);
    opj_stream_set_user_data_length(stream, source->size);
    opj_stream_set_read_function(stream, supply);
    opj_stream_set_seek_function(stream, seek);
    opj_stream_set_skip_function(stream, skip);

    bool is_boxed = span_has(source->head, 0, JP2_SIGNATURE);
    g_autoptr(opj_codec_t) codec = opj_create_decompress(is_boxed ? OPJ_CODEC_JP2 : OPJ_CODEC_J2K);
    opj_dparameters_t parameters;
    opj_set_default_decoder_parameters(&parameters);
    opj_set_error_handler(codec, keep_error, picture);
    opj_setup_decoder(codec, &parameters);
    opj_codec_set_threads(codec, job->request->threads > 1 ? (int)job->request->threads : 0);
    if (!opj_read_header(stream, codec, &picture->image)) {
        return check_end(job, source) && job_refuse(job, CAUSE_DAMAGED, "%s", picture->error);
    }
    uint64_t width = picture->image->x1 - picture->image->x0;
    uint64_t height = picture->image->y1 - picture->image->y0;
    return job_allow_size(job, width, height) && check_end(job, source) &&
           job_reserve(job, width * height * picture->image->numcomps * BYTES_PER_SAMPLE) &&
           ((opj_decode(codec, stream, picture->image) && opj_end_decompress(codec, stream)) ||
            job_refuse(job, CAUSE_DAMAGED, "%s", picture->error));
}

static bool read_jpeg2000(Job *job, Source *source)
{
    Jpeg2000 picture = {0};
    read_density(source->head, &picture.page);
    bool done = source_load(job, source) && decode(job, source, &picture) &&
                describe(job, &picture) && rows_render(job, picture.page, make_row, &picture);
    opj_image_destroy(picture.image);
    return done;
}

const Reader jpeg2000_reader = {.format = "JPEG 2000", .sniff = sniff, .read = read_jpeg2000};
