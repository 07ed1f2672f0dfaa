/* The plain JPEG writer. libjpeg makes the tables and writes the headers; the scan follows them. */
#include "convert/render/writer.h"

#include "convert/colour/profiles.h"

enum { JFIF_DOTS_PER_INCH = 1, LAST_DC_SYMBOL = 15 };

typedef struct {
    struct jpeg_compress_struct jpeg;
    struct jpeg_error_mgr errors;
} Writer;

static j_compress_ptr writer_open(Writer *writer)
{
    writer->jpeg.err = jpeg_std_error(&writer->errors);
    jpeg_create_compress(&writer->jpeg);
    return &writer->jpeg;
}

static void writer_close(Writer *writer)
{
    jpeg_destroy_compress(&writer->jpeg);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Writer, writer_close)

static void write_headers(j_compress_ptr jpeg, const Metadata *metadata, Sink *sink)
{
    g_autofree uint8_t *headers = NULL;
    unsigned long size = 0;
    jpeg_mem_dest(jpeg, &headers, &size);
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
    /* Writing no rows makes libjpeg put out the frame and scan headers, and nothing more. */
    jpeg_write_scanlines(jpeg, NULL, 0);
    jpeg->dest->term_destination(jpeg);
    sink_write(sink, (Span){headers, size});
}

void write_picture(const Job *job, const Picture *picture, Turn turn, uint32_t quality,
                   const Metadata *metadata, Sink *sink)
{
    g_auto(Writer) writer;
    j_compress_ptr jpeg = writer_open(&writer);
    const Plane *luma = &picture->planes[0];
    jpeg->image_width = turn.transpose ? luma->height : luma->width;
    jpeg->image_height = turn.transpose ? luma->width : luma->height;
    jpeg->input_components = 3;
    jpeg->in_color_space = JCS_YCbCr;
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, (int)quality, TRUE);
    jpeg->restart_in_rows = 1;
    jpeg->comp_info[0].h_samp_factor = jpeg->comp_info[0].v_samp_factor =
        picture->half_chroma ? 2 : 1;
    write_headers(jpeg, metadata, sink);
    scan_write(job, jpeg, picture, turn, sink);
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
    g_auto(Writer) writer;
    j_compress_ptr jpeg = writer_open(&writer);
    jpeg_copy_critical_parameters(kept->frame, jpeg);
    jpeg->restart_interval = kept->frame->restart_interval;
    for (int c = 0; c < 3; c++) {
        int dc = jpeg->comp_info[c].dc_tbl_no = kept->frame->comp_info[c].dc_tbl_no;
        int ac = jpeg->comp_info[c].ac_tbl_no = kept->frame->comp_info[c].ac_tbl_no;
        *jpeg->dc_huff_tbl_ptrs[dc] = *kept->frame->dc_huff_tbl_ptrs[dc];
        *jpeg->ac_huff_tbl_ptrs[ac] = *kept->frame->ac_huff_tbl_ptrs[ac];
        jpeg->comp_info[c].component_id = c + 1;
    }
    write_headers(jpeg, metadata, sink);
    sink_write(sink, kept->scan);
    sink_write(sink, (Span){(const uint8_t[]){0xff, JPEG_EOI}, 2});
}
