/* The plain JPEG writer: the markers, and then a scan that is either coded anew or kept. */
#include "convert/render/writer.h"

#include "convert/colour/profiles.h"

enum { JFIF_DOTS_PER_INCH = 1, LAST_DC_SYMBOL = 15 };

static void write_headers(Encoder *encoder, const Metadata *metadata, Sink *sink)
{
    j_compress_ptr jpeg = &encoder->jpeg;
    jpeg->JFIF_major_version = jpeg->JFIF_minor_version = 1;
    jpeg->density_unit = metadata->dpi > 0 ? JFIF_DOTS_PER_INCH : 0;
    jpeg->X_density = jpeg->Y_density = MAX(metadata->dpi, 1);
    encoder_start(encoder);
    if (metadata->exif != NULL) {
        jpeg_write_marker(jpeg, JPEG_APP0 + 1, g_bytes_get_data(metadata->exif, NULL),
                          (unsigned)g_bytes_get_size(metadata->exif));
    }
    Span profile = profile_srgb();
    jpeg_write_icc_profile(jpeg, profile.data, (unsigned)profile.size);
    sink_write(sink, encoder_headers(encoder));
}

void write_picture(const Job *job, const Frame *frame, const Metadata *metadata, Sink *sink)
{
    g_auto(Encoder) encoder;
    encoder_open(&encoder);
    encoder_describe(&encoder, frame);
    write_headers(&encoder, metadata, sink);
    encoder_write_scan(job, frame, sink);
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
    g_auto(Encoder) encoder;
    encoder_open(&encoder);
    j_compress_ptr jpeg = &encoder.jpeg;
    jpeg_copy_critical_parameters(kept->frame, jpeg);
    jpeg->restart_interval = kept->frame->restart_interval;
    for (int c = 0; c < 3; c++) {
        int dc = jpeg->comp_info[c].dc_tbl_no = kept->frame->comp_info[c].dc_tbl_no;
        int ac = jpeg->comp_info[c].ac_tbl_no = kept->frame->comp_info[c].ac_tbl_no;
        *jpeg->dc_huff_tbl_ptrs[dc] = *kept->frame->dc_huff_tbl_ptrs[dc];
        *jpeg->ac_huff_tbl_ptrs[ac] = *kept->frame->ac_huff_tbl_ptrs[ac];
        jpeg->comp_info[c].component_id = c + 1;
    }
    write_headers(&encoder, metadata, sink);
    sink_write(sink, kept->scan);
    sink_write(sink, (Span){(const uint8_t[]){0xff, JPEG_EOI}, 2});
}
