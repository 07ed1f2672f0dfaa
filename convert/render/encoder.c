/* Turns each band upright, has libjpeg code it as a picture of its own, and writes it in turn. */
#include "convert/render/encoder.h"

#include "convert/kernels/kernels.h"
#include "convert/parallel.h"

#include <pthread.h>
#include <stdatomic.h>

enum {
    /* Restart markers count from 0 to 7, so each band's own are right for the whole picture too. */
    BAND_UNITS = 8,
    LEAST_BANDS_A_THREAD = 2,
    /* Turning reads columns, for which a tall strip uses the whole of each cache line. */
    STRIP_ROWS = 64,
};

typedef struct {
    const Frame *frame;
    uint32_t unit; /* the side of a coded unit, in pixels */
    uint32_t height;
    atomic_uint next_row;

    pthread_mutex_t lock;
    pthread_cond_t advanced;
    uint32_t rows_written;
    Sink *sink;
} Bands;

void encoder_open(Encoder *encoder)
{
    *encoder = (Encoder){0};
    encoder->jpeg.err = jpeg_std_error(&encoder->errors);
    jpeg_create_compress(&encoder->jpeg);
}

void encoder_close(Encoder *encoder)
{
    jpeg_destroy_compress(&encoder->jpeg);
    free(encoder->bytes);
}

void encoder_start(Encoder *encoder)
{
    g_clear_pointer(&encoder->bytes, free);
    jpeg_mem_dest(&encoder->jpeg, &encoder->bytes, &encoder->size);
    jpeg_start_compress(&encoder->jpeg, TRUE);
}

Span encoder_headers(Encoder *encoder)
{
    /* Writing no rows makes libjpeg put out the frame and scan headers, and nothing more. */
    jpeg_write_scanlines(&encoder->jpeg, NULL, 0);
    encoder->jpeg.dest->term_destination(&encoder->jpeg);
    return (Span){encoder->bytes, encoder->size};
}

static uint32_t upright_height(const Frame *frame)
{
    const Plane *luma = &frame->picture->planes[0];
    return frame->turn.transpose ? luma->width : luma->height;
}

void encoder_describe(Encoder *encoder, const Frame *frame)
{
    j_compress_ptr jpeg = &encoder->jpeg;
    const Plane *luma = &frame->picture->planes[0];
    jpeg->image_width = frame->turn.transpose ? luma->height : luma->width;
    jpeg->image_height = upright_height(frame);
    jpeg->input_components = 3;
    jpeg->in_color_space = JCS_YCbCr;
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, (int)frame->quality, TRUE);
    jpeg->restart_in_rows = 1;
    jpeg->comp_info[0].h_samp_factor = jpeg->comp_info[0].v_samp_factor =
        frame->picture->half_chroma ? 2 : 1;
}

static void code_strip(const Bands *bands, j_compress_ptr jpeg, uint32_t top, const Plane *room)
{
    const Picture *picture = bands->frame->picture;
    JSAMPROW rows[3][STRIP_ROWS];
    for (size_t c = 0; c < 3; c++) {
        bool half = c > 0 && picture->half_chroma;
        Plane strip = {plane_row(room, c * room->height), room->stride, room->width >> half,
                       room->height >> half};
        plane_copy_turned(&picture->planes[c], bands->frame->turn, top >> half, &strip);
        for (uint32_t y = 0; y < strip.height; y++) {
            rows[c][y] = plane_row(&strip, y);
        }
    }
    for (uint32_t y = 0; y < room->height && top + y < bands->height; y += bands->unit) {
        uint32_t chroma_y = y >> picture->half_chroma;
        jpeg_write_raw_data(
            jpeg, (JSAMPARRAY[]){rows[0] + y, rows[1] + chroma_y, rows[2] + chroma_y}, bands->unit);
    }
}

static void write_in_turn(Bands *bands, uint32_t top, uint32_t end, Span bytes)
{
    pthread_mutex_lock(&bands->lock);
    while (bands->rows_written != top) {
        pthread_cond_wait(&bands->advanced, &bands->lock);
    }
    sink_write(bands->sink, bytes);
    bands->rows_written = end;
    pthread_cond_broadcast(&bands->advanced);
    pthread_mutex_unlock(&bands->lock);
}

static void *code_bands(void *shared)
{
    Bands *bands = shared;
    g_auto(Encoder) encoder;
    encoder_open(&encoder);
    encoder_describe(&encoder, bands->frame);
    /* Every band comes with headers of this length, which are dropped. */
    encoder_start(&encoder);
    size_t skipped = encoder_headers(&encoder).size;
    jpeg_abort_compress(&encoder.jpeg);
    encoder.jpeg.raw_data_in = TRUE;

    uint32_t width = (uint32_t)round_up(encoder.jpeg.image_width, bands->unit);
    uint32_t strip_rows = bands->frame->turn.transpose ? STRIP_ROWS : bands->unit;
    g_autofree uint8_t *memory = g_malloc(3 * plane_stride(width) * strip_rows);
    Plane room = {memory, plane_stride(width), width, strip_rows};

    uint32_t band_rows = BAND_UNITS * bands->unit;
    for (uint32_t top; (top = atomic_fetch_add(&bands->next_row, band_rows)) < bands->height;) {
        uint32_t end = MIN(top + band_rows, bands->height);
        encoder.jpeg.image_height = end - top;
        encoder_start(&encoder);
        for (uint32_t y = top; y < end; y += strip_rows) {
            code_strip(bands, &encoder.jpeg, y, &room);
        }
        jpeg_finish_compress(&encoder.jpeg);
        encoder.bytes[encoder.size - 1] = end < bands->height ? JPEG_RST0 + 7 : JPEG_EOI;
        write_in_turn(bands, top, end, (Span){encoder.bytes + skipped, encoder.size - skipped});
    }
    return NULL;
}

void encoder_write_scan(const Job *job, const Frame *frame, Sink *sink)
{
    Bands bands = {.frame = frame,
                   .unit = DCTSIZE << frame->picture->half_chroma,
                   .height = upright_height(frame),
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .advanced = PTHREAD_COND_INITIALIZER,
                   .sink = sink};
    parallel_run(job, bands.height / (bands.unit * BAND_UNITS * LEAST_BANDS_A_THREAD), code_bands,
                 &bands);
}
