/* The WebP reader: a still picture, or an animation's first frame. Lossy ones stay in YCbCr. */
#include "convert/colour/cicp.h"
#include "convert/formats/reader.h"
#include "convert/formats/shared/ending.h"
#include "convert/formats/shared/rows.h"
#include "convert/render/canvas.h"

#include <webp/decode.h>
#include <webp/demux.h>

/* An encoder ends its data with fewer spare bytes than this. */
enum { SLACK = 12, RIFF_HEADER_SIZE = 8, RGBA = 4 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WebPDemuxer, WebPDemuxDelete)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WebPIDecoder, WebPIDelete)

typedef struct {
    const Source *source;
    WebPIterator frame;
    WebPDecoderConfig config;

} Webp;

static bool sniff(Job *job, Source *source)
{
    (void)job;
    return span_has(source->head, 0, SPAN_OF("RIFF")) && span_has(source->head, 8, SPAN_OF("WEBP"));
}

/* Zeros decode without complaint, and a blank picture really is coded so. What gives away zeros in
 * place of data is that the decoder then finishes before the data does. */
static bool decode(Job *job, Webp *webp)
{
    Span data = {webp->frame.fragment.bytes, webp->frame.fragment.size};
    webp->config.output.is_external_memory = true;
    webp->config.options.use_threads = job->request->threads > 1;
    g_autoptr(WebPIDecoder) decoder = WebPIDecode(NULL, 0, &webp->config);
    if (span_has_zeros(data, SLACK) &&
        WebPIUpdate(decoder, data.data, data.size - SLACK) == VP8_STATUS_OK) {
        return ending_refuse_undecodable(job, webp->source,
                                         "zeros stand in place of some of its data");
    }
    return WebPIUpdate(decoder, data.data, data.size) == VP8_STATUS_OK ||
           ending_refuse_undecodable(job, webp->source, "its picture cannot be decoded");
}

static bool read_blocks(Job *job, Page *page, Canvas *canvas)
{
    Webp *webp = page->reader;
    g_auto(Picture) stored = {0};
    if (!picture_allocate(job, page->width, page->height, true, &stored)) {
        return false;
    }
    const Plane *y = &stored.planes[0];
    const Plane *u = &stored.planes[1];
    const Plane *v = &stored.planes[2];
    webp->config.output.colorspace = MODE_YUV;
    webp->config.output.u.YUVA = (WebPYUVABuffer){
        .y = y->data,
        .y_stride = (int)y->stride,
        .y_size = y->stride * y->height,
        .u = u->data,
        .u_stride = (int)u->stride,
        .u_size = u->stride * u->height,
        .v = v->data,
        .v_stride = (int)v->stride,
        .v_size = v->stride * v->height,
    };
    if (!decode(job, webp)) {
        return false;
    }
    canvas_put(canvas, &(Block){.planes = {y->data, u->data, v->data},
                                .strides = {y->stride, u->stride, v->stride},
                                .width = page->width,
                                .height = page->height,
                                .depth = 8,
                                .half_width_chroma = true,
                                .half_height_chroma = true,
                                .matrix = MATRIX_BT601,
                                .limited_range = true});
    return true;
}

/* A frame may cover only part of the page, which is clear elsewhere. */
static bool render_rgba(Job *job, Webp *webp, Page *page)
{
    size_t stride = (size_t)page->width * RGBA;
    uint64_t size = (uint64_t)stride * page->height;
    g_autofree uint8_t *pixels = job_allocate(job, size);
    if (pixels == NULL ||
        !job_reserve(job, size)) { /* the lossless decoder has a copy of its own */
        return false;
    }
    memset(pixels, 0, size);
    size_t offset = (size_t)webp->frame.y_offset * stride + (size_t)webp->frame.x_offset * RGBA;
    webp->config.output.colorspace = MODE_RGBA;
    webp->config.output.u.RGBA = (WebPRGBABuffer){pixels + offset, (int)stride, size - offset};

    page->alpha = ALPHA_STRAIGHT;
    return decode(job, webp) && rows_render_packed(job, *page, pixels);
}

static Span chunk(const WebPDemuxer *demuxer, const char *name)
{
    WebPChunkIterator found;
    return WebPDemuxGetChunk(demuxer, name, 1, &found) ? (Span){found.chunk.bytes, found.chunk.size}
                                                       : (Span){0};
}

static bool render(Job *job, Webp *webp, const WebPDemuxer *demuxer)
{
    enum { LOSSY = 1 };
    Page page = {.width = WebPDemuxGetI(demuxer, WEBP_FF_CANVAS_WIDTH),
                 .height = WebPDemuxGetI(demuxer, WEBP_FF_CANVAS_HEIGHT),
                 .model = MODEL_RGB,
                 .colour.icc = chunk(demuxer, "ICCP"),
                 .exif = chunk(demuxer, "EXIF"),
                 .reader = webp};
    if (!job_allow_size(job, page.width, page.height)) {
        return false;
    }
    if (webp->frame.num_frames > 1) {
        job_note(job, NOTE_FIRST_FRAME, 0);
    }
    const WebPBitstreamFeatures *form = &webp->config.input;
    if (form->format != LOSSY || webp->frame.has_alpha || (uint32_t)form->width != page.width ||
        (uint32_t)form->height != page.height) {
        return render_rgba(job, webp, &page);
    }
    page.read_blocks = read_blocks;
    page.coarse_chroma = true;
    return page_render(job, &page);
}

static bool read_webp(Job *job, Source *source)
{
    Cursor header = cursor_little(source->head);
    cursor_seek(&header, 4);
    if (cursor_u32(&header) > source->size - RIFF_HEADER_SIZE) {
        return job_refuse(job, CAUSE_CUT_SHORT, "the file is shorter than its header says");
    }
    if (!source_load(job, source)) {
        return false;
    }
    Webp webp = {.source = source};
    g_autoptr(WebPDemuxer) demuxer = WebPDemux(&(WebPData){source->whole.data, source->whole.size});
    if (demuxer == NULL || !WebPDemuxGetFrame(demuxer, 1, &webp.frame) ||
        !WebPInitDecoderConfig(&webp.config) ||
        WebPGetFeatures(webp.frame.fragment.bytes, webp.frame.fragment.size, &webp.config.input) !=
            VP8_STATUS_OK) {
        return ending_refuse_undecodable(job, source, "its chunks are malformed");
    }
    return render(job, &webp, demuxer);
}

const Reader webp_reader = {.format = "WebP", .sniff = sniff, .read = read_webp};
