/* The plain JPEG writer, on libjpeg's raw interface, which takes planes as they are. */
#include "convert/render/writer.h"

#include "convert/colour/profiles.h"
#include "convert/kernels/kernels.h"

#include <errno.h>
#include <unistd.h>

enum { BUFFER_SIZE = 128 * 1024, STRIP_ROWS = 64, JFIF_DOTS_PER_INCH = 1, LAST_DC_SYMBOL = 15 };

typedef struct {
    struct jpeg_compress_struct jpeg; /* first, so that libjpeg's pointer is one to the whole */
    struct jpeg_error_mgr errors;
    struct jpeg_destination_mgr destination;
    Sink *sink;
    uint8_t *buffer;
} Writer;

static void sink_write(Sink *sink, Span bytes)
{
    sink->size += bytes.size;
    for (size_t done = 0; sink->fd >= 0 && sink->error == 0 && done < bytes.size;) {
        ssize_t written = TEMP_FAILURE_RETRY(write(sink->fd, bytes.data + done, bytes.size - done));
        if (written < 0) {
            sink->error = errno;
        }
        done += (size_t)written;
    }
}

static void reset_buffer(j_compress_ptr jpeg)
{
    jpeg->dest->next_output_byte = ((Writer *)jpeg)->buffer;
    jpeg->dest->free_in_buffer = BUFFER_SIZE;
}

static void flush_buffer(j_compress_ptr jpeg)
{
    Writer *writer = (Writer *)jpeg;
    sink_write(writer->sink, (Span){writer->buffer, BUFFER_SIZE - jpeg->dest->free_in_buffer});
    reset_buffer(jpeg);
}

static boolean flush_full_buffer(j_compress_ptr jpeg)
{
    jpeg->dest->free_in_buffer = 0;
    flush_buffer(jpeg);
    return TRUE;
}

static void writer_open(Writer *writer, Sink *sink)
{
    *writer = (Writer){.sink = sink, .buffer = g_malloc(BUFFER_SIZE)};
    writer->jpeg.err = jpeg_std_error(&writer->errors);
    jpeg_create_compress(&writer->jpeg);
    writer->destination.init_destination = reset_buffer;
    writer->destination.empty_output_buffer = flush_full_buffer;
    writer->destination.term_destination = flush_buffer;
    writer->jpeg.dest = &writer->destination;
}

static void writer_close(Writer *writer)
{
    jpeg_destroy_compress(&writer->jpeg);
    g_free(writer->buffer);
}

static void start(j_compress_ptr jpeg, const Metadata *metadata)
{
    jpeg->JFIF_major_version = jpeg->JFIF_minor_version = 1;
    jpeg->density_unit = metadata->dpi > 0 ? JFIF_DOTS_PER_INCH : 0;
    jpeg->X_density = jpeg->Y_density = MAX(metadata->dpi, 1);
    jpeg_start_compress(jpeg, TRUE);
    if (metadata->exif != NULL) {
        jpeg_write_marker(jpeg, JPEG_APP0 + 1, g_bytes_get_data(metadata->exif, NULL),
                          (unsigned)g_bytes_get_size(metadata->exif));
    }
    Span profile = profile_srgb();
    jpeg_write_icc_profile(jpeg, profile.data, (unsigned)profile.size);
}

static void write_rows(j_compress_ptr jpeg, const Picture *picture, Turn turn)
{
    uint32_t together = picture->half_chroma ? 2 * DCTSIZE : DCTSIZE;
    /* Turning reads columns, for which a taller strip uses the whole of each cache line. */
    uint32_t rows = turn.transpose ? STRIP_ROWS : together;
    size_t stride = round_up(jpeg->image_width, together) + PLANE_SLACK;
    g_autofree uint8_t *memory = g_malloc(3 * stride * rows);
    for (uint32_t top = 0; top < jpeg->image_height; top += rows) {
        JSAMPROW pointers[3][STRIP_ROWS];
        for (size_t c = 0; c < 3; c++) {
            bool half = c > 0 && picture->half_chroma;
            Plane strip = {memory + c * stride * rows, stride >> half,
                           (uint32_t)(stride - PLANE_SLACK) >> half, rows >> half};
            plane_copy_turned(&picture->planes[c], turn, top >> half, &strip);
            for (uint32_t y = 0; y < strip.height; y++) {
                pointers[c][y] = plane_row(&strip, y);
            }
        }
        for (uint32_t y = 0; y < rows && top + y < jpeg->image_height; y += together) {
            uint32_t chroma_y = y >> picture->half_chroma;
            jpeg_write_raw_data(
                jpeg,
                (JSAMPARRAY[]){pointers[0] + y, pointers[1] + chroma_y, pointers[2] + chroma_y},
                together);
        }
    }
}

void write_picture(const Picture *picture, Turn turn, uint32_t quality, const Metadata *metadata,
                   Sink *sink)
{
    Writer writer;
    writer_open(&writer, sink);
    j_compress_ptr jpeg = &writer.jpeg;
    const Plane *luma = &picture->planes[0];
    jpeg->image_width = turn.transpose ? luma->height : luma->width;
    jpeg->image_height = turn.transpose ? luma->width : luma->height;
    jpeg->input_components = 3;
    jpeg->in_color_space = JCS_YCbCr;
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, (int)quality, TRUE);
    jpeg->raw_data_in = TRUE;
    jpeg->comp_info[0].h_samp_factor = jpeg->comp_info[0].v_samp_factor =
        picture->half_chroma ? 2 : 1;
    start(jpeg, metadata);
    write_rows(jpeg, picture, turn);
    jpeg_finish_compress(jpeg);
    writer_close(&writer);
}

/* libjpeg will write a table only if it has room for its codes, and each symbol in it is legal and
 * comes once. A file with no table gets the standard one. */
static bool is_writable(const JHUFF_TBL *table, uint8_t last_symbol)
{
    size_t count = 0;
    uint32_t codes = 0;
    for (size_t length = 1; table != NULL && length < G_N_ELEMENTS(table->bits); length++) {
        count += table->bits[length];
        codes = 2 * codes + table->bits[length];
    }
    for (size_t i = 0; i < count; i++) {
        if (table->huffval[i] > last_symbol || memchr(table->huffval, table->huffval[i], i)) {
            return false;
        }
    }
    return codes <= UINT16_MAX;
}

static bool is_baseline(const struct jpeg_decompress_struct *frame,
                        const jpeg_component_info *component)
{
    int index = component->quant_tbl_no;
    const JQUANT_TBL *table = index < NUM_QUANT_TBLS ? frame->quant_tbl_ptrs[index] : NULL;
    for (int i = 0; table != NULL && i < DCTSIZE2; i++) {
        if (table->quantval[i] == 0 || table->quantval[i] > UINT8_MAX) {
            return false;
        }
    }
    return table != NULL && component->dc_tbl_no <= 1 && component->ac_tbl_no <= 1 &&
           is_writable(frame->dc_huff_tbl_ptrs[component->dc_tbl_no], LAST_DC_SYMBOL) &&
           is_writable(frame->ac_huff_tbl_ptrs[component->ac_tbl_no], UINT8_MAX);
}

bool can_keep(const struct jpeg_decompress_struct *frame)
{
    if (frame->progressive_mode || frame->arith_code || frame->jpeg_color_space != JCS_YCbCr ||
        frame->comps_in_scan != 3) {
        return false;
    }
    for (int c = 0; c < 3; c++) {
        const jpeg_component_info *component = &frame->comp_info[c];
        int across = component->h_samp_factor;
        if (frame->cur_comp_info[c] != component || !is_baseline(frame, component) ||
            across > (c == 0 ? 2 : 1) || component->v_samp_factor > across) {
            return false;
        }
    }
    return true;
}

void write_kept(const KeptJpeg *kept, const Metadata *metadata, Sink *sink)
{
    Writer writer;
    writer_open(&writer, sink);
    j_compress_ptr jpeg = &writer.jpeg;
    jpeg_copy_critical_parameters(kept->frame, jpeg);
    jpeg->restart_interval = kept->frame->restart_interval;
    for (int c = 0; c < 3; c++) {
        int dc = jpeg->comp_info[c].dc_tbl_no = kept->frame->comp_info[c].dc_tbl_no;
        int ac = jpeg->comp_info[c].ac_tbl_no = kept->frame->comp_info[c].ac_tbl_no;
        *jpeg->dc_huff_tbl_ptrs[dc] = *kept->frame->dc_huff_tbl_ptrs[dc];
        *jpeg->ac_huff_tbl_ptrs[ac] = *kept->frame->ac_huff_tbl_ptrs[ac];
        jpeg->comp_info[c].component_id = c + 1;
    }
    start(jpeg, metadata);
    /* Writing no rows makes libjpeg put out the frame and scan headers, and nothing more. */
    jpeg_write_scanlines(jpeg, NULL, 0);
    flush_buffer(jpeg);
    sink_write(sink, kept->scan);
    sink_write(sink, (Span){(const uint8_t[]){0xff, JPEG_EOI}, 2});
    writer_close(&writer);
}
