/*
 * A video decoder shows what it can of a damaged frame, and often says nothing. So the data is
 * searched for zeros first, and the frame is marked beforehand to show any part left undecoded.
 */
#include "convert/formats/heif/codec.h"
#include "convert/library.h"

#include <libavutil/pixdesc.h>

// clang-format off
#define FUNCTIONS(X) \
    X(av_frame_alloc) X(av_frame_apply_cropping) X(av_frame_free) X(av_log_set_level) \
    X(av_mallocz) X(av_new_packet) X(av_packet_alloc) X(av_packet_free) X(av_pix_fmt_desc_get) \
    X(avcodec_alloc_context3) X(avcodec_default_get_buffer2) X(avcodec_find_decoder_by_name) \
    X(avcodec_flush_buffers) X(avcodec_free_context) X(avcodec_open2) X(avcodec_receive_frame) \
    X(avcodec_send_packet)
// clang-format on
IMPORT(LIBRARY_AVCODEC, FUNCTIONS);

enum { MARK_SPACING = 64, AV1_HOLE_SIZE = 256, HVCC_LENGTH_SIZE_AT = 21, MOST_PADDING = 64 };
static const uint8_t mark[8] = {0x1d, 0xe2, 0x47, 0x9b, 0x03, 0xf8, 0x6c, 0xb5};

static bool is_hevc(const Item *tile)
{
    return tile->type == FOURCC('h', 'v', 'c', '1');
}

static const AVCodec *decoder_for(const Item *tile)
{
    return lib.avcodec_find_decoder_by_name(is_hevc(tile) ? "hevc" : "libdav1d");
}

bool codec_load(Job *job)
{
    return library_load(job, &imports);
}

bool codec_is_available(const Item *tile)
{
    return decoder_for(tile) != NULL;
}

/* Visits a spot near the far corner of each square of the frame. Sets the marks, or looks for one.
 */
static bool visit_marks(const AVFrame *frame, bool set)
{
    size_t sample = lib.av_pix_fmt_desc_get(frame->format)->comp[0].step;
    for (int y = frame->height - 1; y >= 0; y -= MARK_SPACING) {
        for (int x = frame->width - (int)sizeof mark; x >= 0; x -= MARK_SPACING) {
            uint8_t *spot = frame->data[0] + (ptrdiff_t)y * frame->linesize[0] + x * sample;
            if (set) {
                memcpy(spot, mark, sizeof mark);
            } else if (memcmp(spot, mark, sizeof mark) == 0) {
                return true;
            }
        }
    }
    return false;
}

static int get_marked_buffer(AVCodecContext *context, AVFrame *frame, int flags)
{
    int status = lib.avcodec_default_get_buffer2(context, frame, flags);
    if (status == 0) {
        visit_marks(frame, true);
    }
    return status;
}

static bool open_for(Codec *codec, const Item *tile)
{
    Span configuration = item_property(tile, is_hevc(tile) ? FOURCC('h', 'v', 'c', 'C')
                                                           : FOURCC('a', 'v', '1', 'C'));
    if (codec->context != NULL && configuration.data == codec->configuration.data) {
        return true;
    }
    lib.avcodec_free_context(&codec->context);
    lib.av_log_set_level(AV_LOG_QUIET);
    AVCodecContext *context = codec->context = lib.avcodec_alloc_context3(decoder_for(tile));
    if (context == NULL || configuration.size == 0 || configuration.size > UINT16_MAX) {
        return false;
    }
    codec->configuration = configuration;
    context->extradata = lib.av_mallocz(configuration.size + AV_INPUT_BUFFER_PADDING_SIZE);
    if (context->extradata == NULL) {
        return false;
    }
    memcpy(context->extradata, configuration.data, configuration.size);
    context->extradata_size = (int)configuration.size;
    context->err_recognition = AV_EF_EXPLODE | AV_EF_CRCCHECK;
    context->flags |= AV_CODEC_FLAG_LOW_DELAY;
    context->apply_cropping = false; /* until the marks have been looked for */
    context->get_buffer2 = get_marked_buffer;
    context->max_pixels = (int64_t)MIN(codec->most_pixels, INT_MAX);
    context->thread_count = (int)codec->threads;
    context->thread_type = FF_THREAD_SLICE;
    return lib.avcodec_open2(context, NULL, NULL) == 0;
}

/* HEVC escapes its data so that three zeros never follow each other, save as padding at its end. */
static bool hevc_has_hole(Span data, Span configuration)
{
    Cursor header = cursor_big(configuration);
    cursor_seek(&header, HVCC_LENGTH_SIZE_AT);
    size_t length_size = (cursor_u8(&header) & 3) + 1U;
    for (Cursor cursor = cursor_big(data); cursor_left(&cursor) > 0;) {
        Span unit = cursor_take(&cursor, cursor_number(&cursor, length_size));
        for (int i = 0; i < MOST_PADDING && unit.size > 0 && unit.data[unit.size - 1] == 0; i++) {
            unit.size--;
        }
        if (span_find(unit, SPAN_OF("\0\0\0")) < unit.size) {
            return true;
        }
    }
    return false;
}

static const char *decode_packet(Codec *codec, const Item *tile, AVPacket *packet)
{
    item_copy(tile, packet->data);
    Span data = {packet->data, (size_t)packet->size};
    if (is_hevc(tile) ? hevc_has_hole(data, codec->configuration)
                      : span_has_zeros(data, AV1_HOLE_SIZE)) {
        return "has zeros in place of some of its data";
    }
    AVFrame *frame = codec->frame;
    bool decoded = lib.avcodec_send_packet(codec->context, packet) == 0 &&
                   lib.avcodec_send_packet(codec->context, NULL) == 0 &&
                   lib.avcodec_receive_frame(codec->context, frame) == 0;
    lib.avcodec_flush_buffers(codec->context);
    if (!decoded || frame->decode_error_flags != 0 || (frame->flags & AV_FRAME_FLAG_CORRUPT) != 0) {
        return "cannot be decoded";
    }
    if (visit_marks(frame, false) ||
        lib.av_frame_apply_cropping(frame, AV_FRAME_CROP_UNALIGNED) != 0) {
        return "decodes only in part";
    }
    return NULL;
}

const char *codec_decode(Codec *codec, const Item *tile)
{
    lib.av_frame_free(&codec->frame);
    codec->frame = lib.av_frame_alloc();
    AVPacket *packet = lib.av_packet_alloc();
    size_t size = item_size(tile);
    bool ready = codec->frame != NULL && packet != NULL && size > 0 && size < INT_MAX / 2 &&
                 open_for(codec, tile) && lib.av_new_packet(packet, (int)size) == 0;
    const char *fault = ready ? decode_packet(codec, tile, packet) : "has no usable header or data";
    lib.av_packet_free(&packet);
    return fault;
}

Block codec_block(const AVFrame *frame)
{
    const AVPixFmtDescriptor *format = lib.av_pix_fmt_desc_get(frame->format);
    Block block = {.depth = (uint32_t)format->comp[0].depth,
                   .half_width_chroma = format->log2_chroma_w > 0,
                   .half_height_chroma = format->log2_chroma_h > 0,
                   .matrix = frame->colorspace,
                   .limited_range = frame->color_range == AVCOL_RANGE_MPEG};
    for (int c = 0; c < MIN(format->nb_components, 3); c++) {
        block.planes[c] = frame->data[c];
        block.strides[c] = (size_t)frame->linesize[c];
    }
    return block;
}

void codec_clear(Codec *codec)
{
    lib.av_frame_free(&codec->frame);
    lib.avcodec_free_context(&codec->context);
}
