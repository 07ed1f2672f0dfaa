/*
 * JPEG XL through libjxl: the first frame, with its layers merged. Not through libvips, which has
 * this loader in a module, and loads that only together with ImageMagick's.
 */
#include "convert/formats/reader.h"
#include "convert/formats/shared/ending.h"
#include "convert/formats/shared/rows.h"
#include "convert/library.h"

#include <glib.h>
#include <jxl/decode.h>
#include <jxl/thread_parallel_runner.h>
#include <jxl/version.h>

// clang-format off
#define FUNCTIONS(X) \
    X(JxlDecoderCreate) X(JxlDecoderDestroy) X(JxlDecoderGetBasicInfo) X(JxlDecoderGetBoxType) \
    X(JxlDecoderGetColorAsEncodedProfile) X(JxlDecoderGetColorAsICCProfile) \
    X(JxlDecoderGetExtraChannelInfo) X(JxlDecoderGetICCProfileSize) X(JxlDecoderProcessInput) \
    X(JxlDecoderReleaseBoxBuffer) X(JxlDecoderSetBoxBuffer) X(JxlDecoderSetDecompressBoxes) \
    X(JxlDecoderSetExtraChannelBuffer) X(JxlDecoderSetImageOutBuffer) X(JxlDecoderSetInput) \
    X(JxlDecoderSetKeepOrientation) X(JxlDecoderSetParallelRunner) X(JxlDecoderSubscribeEvents)
// clang-format on
IMPORT(LIBRARY_JXL, FUNCTIONS);

/* Before 0.9, the colour functions took a pixel format, which they did not use. */
#if JPEGXL_MAJOR_VERSION == 0 && JPEGXL_MINOR_VERSION < 9
#define OF_PIXELS NULL, JXL_COLOR_PROFILE_TARGET_DATA
#else
#define OF_PIXELS JXL_COLOR_PROFILE_TARGET_DATA
#endif

enum { LIBRARY_BYTES_PER_PIXEL = 24, MAX_EXIF_SIZE = 1 << 20, EXIF_OFFSET_SIZE = 4 };

typedef struct {
    JxlDecoder *decoder;
    JxlBasicInfo info;
    JxlPixelFormat format;
    Page page;
    uint32_t black_channel; /* among the extra channels, for CMYK */
    uint8_t *icc, *exif, *samples, *black;
} Jxl;

static bool sniff(Job *job, Source *source)
{
    (void)job;
    return span_has(source->head, 0, SPAN_OF("\xff\x0a")) ||
           span_has(source->head, 0, SPAN_OF("\0\0\0\x0cJXL \r\n\x87\n"));
}

static bool use_basic_info(Job *job, Jxl *jxl)
{
    JxlBasicInfo *info = &jxl->info;
    lib.JxlDecoderGetBasicInfo(jxl->decoder, info);
    Page *page = &jxl->page;
    page->width = info->xsize;
    page->height = info->ysize;
    page->orientation = (uint8_t)info->orientation;
    page->model = info->num_color_channels == 1 ? MODEL_GREY : MODEL_RGB;
    page->sample = info->bits_per_sample > 8 ? SAMPLE_U16 : SAMPLE_U8;
    if (info->alpha_bits > 0) {
        page->alpha = info->alpha_premultiplied ? ALPHA_PREMULTIPLIED : ALPHA_STRAIGHT;
    }
    for (uint32_t i = 0; i < info->num_extra_channels && page->model == MODEL_RGB; i++) {
        JxlExtraChannelInfo extra;
        if (lib.JxlDecoderGetExtraChannelInfo(jxl->decoder, i, &extra) == JXL_DEC_SUCCESS &&
            extra.type == JXL_CHANNEL_BLACK) {
            page->model = MODEL_CMYK;
            page->sample = SAMPLE_U8;
            jxl->black_channel = i;
        }
    }
    if (info->have_animation) {
        job_note(job, NOTE_FIRST_FRAME, 0);
    }
    return job_allow_size(job, page->width, page->height);
}

static void use_colour(Jxl *jxl)
{
    JxlColorEncoding encoding;
    bool is_named = lib.JxlDecoderGetColorAsEncodedProfile(jxl->decoder, OF_PIXELS, &encoding) ==
                    JXL_DEC_SUCCESS;
    JxlTransferFunction curve = is_named ? encoding.transfer_function : 0;
    if (curve == JXL_TRANSFER_FUNCTION_PQ || curve == JXL_TRANSFER_FUNCTION_HLG) {
        /* These are H.273's code points, but for P3 with a D65 white. */
        bool is_grey = encoding.color_space == JXL_COLOR_SPACE_GRAY;
        uint8_t primaries = encoding.primaries == JXL_PRIMARIES_P3 ? 12 : encoding.primaries;
        jxl->page.colour.cicp_primaries = is_grey ? JXL_PRIMARIES_SRGB : primaries;
        jxl->page.colour.cicp_transfer = (uint8_t)curve;
        jxl->page.sample = SAMPLE_U16;
        return;
    }
    if (curve == JXL_TRANSFER_FUNCTION_LINEAR) {
        jxl->page.sample = SAMPLE_F32; /* which keeps the shadows, and colours beyond sRGB */
    }
    size_t size = 0;
    if (lib.JxlDecoderGetICCProfileSize(jxl->decoder, OF_PIXELS, &size) == JXL_DEC_SUCCESS) {
        jxl->icc = g_malloc0(size);
        lib.JxlDecoderGetColorAsICCProfile(jxl->decoder, OF_PIXELS, jxl->icc, size);
        jxl->page.colour.icc = (Span){jxl->icc, size};
    }
}

/* Takes the first Exif box, and closes it when the next box, or the picture's end, is reached. */
static void use_box(Jxl *jxl, bool is_last)
{
    size_t unused = lib.JxlDecoderReleaseBoxBuffer(jxl->decoder);
    if (jxl->exif && !jxl->page.exif.data && unused < MAX_EXIF_SIZE - EXIF_OFFSET_SIZE) {
        Cursor box = cursor_big((Span){jxl->exif, MAX_EXIF_SIZE - unused});
        cursor_take(&box, cursor_u32(&box));
        jxl->page.exif = cursor_take(&box, cursor_left(&box));
    }
    JxlBoxType type;
    if (!is_last && !jxl->exif &&
        lib.JxlDecoderGetBoxType(jxl->decoder, type, JXL_TRUE) == JXL_DEC_SUCCESS &&
        memcmp(type, "Exif", sizeof type) == 0) {
        jxl->exif = g_malloc0(MAX_EXIF_SIZE);
        lib.JxlDecoderSetBoxBuffer(jxl->decoder, jxl->exif, MAX_EXIF_SIZE);
    }
}

static bool give_buffers(Job *job, Jxl *jxl)
{
    static const JxlDataType types[] = {[SAMPLE_U8] = JXL_TYPE_UINT8,
                                        [SAMPLE_U16] = JXL_TYPE_UINT16,
                                        [SAMPLE_F32] = JXL_TYPE_FLOAT};
    const Page *page = &jxl->page;
    bool is_cmyk = page->model == MODEL_CMYK;
    jxl->format = (JxlPixelFormat){.num_channels = page_channels(page) - is_cmyk,
                                   .data_type = types[page->sample]};
    size_t pixels = (size_t)page->width * page->height;
    size_t size = rows_size(page) * page->height;
    if (!job_reserve(job, size + pixels * LIBRARY_BYTES_PER_PIXEL)) {
        return false;
    }
    jxl->samples = g_realloc(jxl->samples, size);
    lib.JxlDecoderSetImageOutBuffer(jxl->decoder, &jxl->format, jxl->samples, size);
    if (is_cmyk) {
        jxl->black = g_realloc(jxl->black, pixels);
        lib.JxlDecoderSetExtraChannelBuffer(jxl->decoder, &jxl->format, jxl->black, pixels,
                                            jxl->black_channel);
    }
    return true;
}

static bool decode(Job *job, const Source *source, Jxl *jxl)
{
    for (bool going = true; going;) {
        switch (lib.JxlDecoderProcessInput(jxl->decoder)) {
        case JXL_DEC_BASIC_INFO:
            going = use_basic_info(job, jxl);
            break;
        case JXL_DEC_COLOR_ENCODING:
            use_colour(jxl);
            break;
        case JXL_DEC_BOX:
        case JXL_DEC_BOX_NEED_MORE_OUTPUT:
            use_box(jxl, false);
            break;
        case JXL_DEC_NEED_IMAGE_OUT_BUFFER:
            going = give_buffers(job, jxl);
            break;
        case JXL_DEC_FULL_IMAGE:
            use_box(jxl, true);
            return true;
        case JXL_DEC_NEED_MORE_INPUT:
            return job_refuse(job, CAUSE_CUT_SHORT, "the file ends before its picture does");
        default:
            return ending_refuse_undecodable(job, source, "libjxl cannot decode it");
        }
    }
    return false;
}

/* Black comes in a channel of its own, and all four inks count down from bare paper. */
static bool make_cmyk_row(Job *job, void *state, uint32_t y, uint8_t *row)
{
    (void)job;
    const Jxl *jxl = state;
    size_t first = (size_t)y * jxl->page.width;
    for (size_t i = first; i < first + jxl->page.width; i++) {
        const uint8_t *pixel = jxl->samples + i * jxl->format.num_channels;
        for (size_t ink = 0; ink < 4; ink++) {
            *row++ = (uint8_t) ~(ink < 3 ? pixel[ink] : jxl->black[i]);
        }
        if (jxl->page.alpha != ALPHA_NONE) {
            *row++ = pixel[3];
        }
    }
    return true;
}

static bool read_jxl(Job *job, Source *source)
{
    if (!library_load(job, &imports) || !source_load(job, source)) {
        return false;
    }
    uint32_t threads = job->request->threads;
    void *runner = JxlThreadParallelRunnerCreate(NULL, threads > 1 ? threads : 0);
    Jxl jxl = {.decoder = lib.JxlDecoderCreate(NULL)};
    lib.JxlDecoderSetParallelRunner(jxl.decoder, JxlThreadParallelRunner, runner);
    lib.JxlDecoderSubscribeEvents(jxl.decoder, JXL_DEC_BASIC_INFO | JXL_DEC_COLOR_ENCODING |
                                                   JXL_DEC_BOX | JXL_DEC_FULL_IMAGE);
    lib.JxlDecoderSetKeepOrientation(jxl.decoder, JXL_TRUE);
    lib.JxlDecoderSetDecompressBoxes(jxl.decoder, JXL_TRUE);
    lib.JxlDecoderSetInput(jxl.decoder, source->whole.data, source->whole.size);
    bool done = decode(job, source, &jxl);
    lib.JxlDecoderDestroy(jxl.decoder);
    JxlThreadParallelRunnerDestroy(runner);

    done = done && (jxl.black ? rows_render(job, jxl.page, make_cmyk_row, &jxl)
                              : rows_render_packed(job, jxl.page, jxl.samples));
    g_free(jxl.icc);
    g_free(jxl.exif);
    g_free(jxl.samples);
    g_free(jxl.black);
    return done;
}

static const char *missing_package(void)
{
    return library_missing_package(LIBRARY_JXL);
}

const Reader jxl_reader = {
    .format = "JPEG XL", .sniff = sniff, .read = read_jxl, .missing_package = missing_package};
