/*
 * Decodes the JPEG that cameras and phones write, in under two thirds of libjpeg's time. At an
 * eighth of its size only each block's mean is read. It takes only a faultless scan: libjpeg is the
 * judge of any other.
 */
#include "convert/formats/jpeg/decoder.h"
#include "convert/formats/jpeg/huffman.h"

typedef struct {
    size_t across, down; /* its blocks in each coded unit */
    const Huffman *dc, *ac;
    float scales[DCTSIZE2];
    int32_t mean;
    Spectra spectra[2][2];
    uint32_t halvings;
    Plane strip; /* a row of units; two, where each is one pixel high */
} Component;

typedef struct {
    const struct jpeg_decompress_struct *jpeg;
    const Kernels *kernels;
    bool means_only;
    uint32_t units_read;
    Component components[4];
    Huffman dc[NUM_HUFF_TBLS], ac[NUM_HUFF_TBLS];
    BitStream stream;
} Scan;

static bool arrange_component(Scan *scan, int c, uint32_t reduction)
{
    const struct jpeg_decompress_struct *jpeg = scan->jpeg;
    const jpeg_component_info *info = &jpeg->comp_info[c];
    int dc = info->dc_tbl_no;
    int ac = info->ac_tbl_no;
    HuffmanUse use = scan->means_only ? FOR_PASSING_LEVELS : FOR_READING_LEVELS;
    if (jpeg->cur_comp_info[c] != info || MAX(info->quant_tbl_no, MAX(dc, ac)) >= NUM_HUFF_TBLS ||
        jpeg->quant_tbl_ptrs[info->quant_tbl_no] == NULL ||
        !huffman_arrange(jpeg->dc_huff_tbl_ptrs[dc], FOR_DIFFERENCES, &scan->dc[dc]) ||
        !huffman_arrange(jpeg->ac_huff_tbl_ptrs[ac], use, &scan->ac[ac])) {
        return false;
    }
    Component *component = &scan->components[c];
    component->across = (size_t)info->h_samp_factor;
    component->down = (size_t)info->v_samp_factor;
    component->dc = &scan->dc[dc];
    component->ac = &scan->ac[ac];
    for (int i = 0; i < DCTSIZE2; i++) {
        double step = jpeg->quant_tbl_ptrs[info->quant_tbl_no]->quantval[i];
        component->scales[i] = (float)(step * spectrum_gain(i) / DCTSIZE);
    }
    /* Chroma that is at half the size already is halved once less. */
    bool is_half = jpeg->max_h_samp_factor * jpeg->max_v_samp_factor == 4 && component->down == 1;
    component->halvings = scan->means_only ? 0 : g_bit_storage(reduction >> is_half) - 1;
    uint32_t units = (uint32_t)round_up(jpeg->comp_info[1].width_in_blocks, SPECTRA_BLOCKS);
    uint32_t width = units * info->h_samp_factor * (scan->means_only ? 1 : DCTSIZE);
    uint32_t height = scan->means_only ? 2 : info->v_samp_factor * DCTSIZE;
    component->strip =
        (Plane){g_malloc0(plane_stride(width) * height), plane_stride(width), width, height};
    return true;
}

static bool restart_if_due(Scan *scan)
{
    uint32_t interval = scan->jpeg->restart_interval;
    uint32_t unit = scan->units_read++;
    if (interval == 0 || unit == 0 || unit % interval != 0) {
        return true;
    }
    for (int c = 0; c < 4; c++) {
        scan->components[c].mean = 0;
    }
    return stream_take_marker(&scan->stream, JPEG_RST0 + (unit / interval - 1) % 8);
}

static bool read_unit(Scan *scan, size_t unit)
{
    if (!restart_if_due(scan)) {
        return false;
    }
    stream_prepare(&scan->stream);
    Bits *bits = &scan->stream.bits;
    for (int c = 0; c < scan->jpeg->num_components; c++) {
        Component *component = &scan->components[c];
        for (size_t y = 0; y < component->down; y++) {
            for (size_t x = unit * component->across; x < (unit + 1) * component->across; x++) {
                Spectra *spectra = &component->spectra[y][x / SPECTRA_BLOCKS];
                size_t block = x % SPECTRA_BLOCKS;
                if (!huffman_add_difference(component->dc, bits, &component->mean) ||
                    !(scan->means_only
                          ? huffman_pass_levels(component->ac, bits)
                          : huffman_read_levels(component->ac, bits, spectra, block))) {
                    return false;
                }
                spectra->levels[0][block] = component->mean;
            }
        }
    }
    return stream_bits_left(&scan->stream) >= 0;
}

/* Turns the spectra into samples, at a place in the strip that is counted in units. */
static void restore(const Scan *scan, Component *component, size_t column, size_t row)
{
    size_t side = scan->means_only ? 1 : DCTSIZE;
    for (size_t y = 0; y < component->down; y++) {
        for (size_t x = 0; x < component->across; x++) {
            uint8_t *top = plane_row(&component->strip, (row * component->down + y) * side) +
                           (column * component->across + x * SPECTRA_BLOCKS) * side;
            Spectra *spectra = &component->spectra[y][x];
            if (scan->means_only) {
                scan->kernels->restore_means(spectra, component->scales[0], top);
            } else {
                scan->kernels->restore_blocks(spectra, component->scales, top,
                                              component->strip.stride);
            }
        }
    }
}

static bool read_row(Scan *scan, size_t row)
{
    size_t columns = scan->jpeg->comp_info[1].width_in_blocks;
    for (size_t column = 0; column < columns; column += SPECTRA_BLOCKS) {
        for (size_t unit = 0; unit < MIN(SPECTRA_BLOCKS, columns - column); unit++) {
            if (!read_unit(scan, unit)) {
                return false;
            }
        }
        for (int c = 0; c < scan->jpeg->num_components; c++) {
            restore(scan, &scan->components[c], column, row);
        }
    }
    return true;
}

static void put_strips(const Scan *scan, Block *block, Canvas *canvas)
{
    for (int c = 0; c < scan->jpeg->num_components; c++) {
        const Component *component = &scan->components[c];
        Plane strip = component->strip;
        for (uint32_t i = 0; i < component->halvings; i++) {
            strip = plane_halve(&strip, strip);
        }
        block->planes[c] = strip.data;
        block->strides[c] = strip.stride;
        if (c == 0) {
            block->width = strip.width;
            block->height = strip.height;
        }
    }
    canvas_put(canvas, block);
    block->top += block->height;
}

static bool read_rows(Scan *scan, Canvas *canvas)
{
    const Component *luma = &scan->components[0];
    bool alike = luma->halvings == scan->components[1].halvings;
    Block block = decoder_block(scan->jpeg);
    block.half_width_chroma = alike && luma->across == 2;
    block.half_height_chroma = alike && luma->down == 2;
    size_t together = scan->means_only ? 2 / luma->down : 1;
    size_t rows = scan->jpeg->comp_info[1].height_in_blocks;
    for (size_t row = 0; row < rows; row++) {
        if (!read_row(scan, row % together)) {
            return false;
        }
        if ((row + 1) % together == 0 || row + 1 == rows) {
            put_strips(scan, &block, canvas);
        }
    }
    return stream_take_marker(&scan->stream, JPEG_EOI);
}

bool baseline_read(JpegDecoder *decoder, uint32_t reduction, Canvas *canvas)
{
    const struct jpeg_decompress_struct *jpeg = &decoder->jpeg;
    if (jpeg->progressive_mode || jpeg->arith_code || jpeg->num_components < 3 ||
        jpeg->comps_in_scan != jpeg->num_components) {
        return false;
    }
    size_t size = (size_t)(decoder->bytes.data + decoder->bytes.size - decoder->scan_start);
    Scan scan = {.jpeg = jpeg,
                 .kernels = best_kernels(),
                 .means_only = reduction == DCTSIZE,
                 .stream.input = cursor_big((Span){decoder->scan_start, size})};
    bool read = true;
    for (int c = 0; read && c < jpeg->num_components; c++) {
        read = arrange_component(&scan, c, reduction);
    }
    read = read && read_rows(&scan, canvas);
    for (int c = 0; c < jpeg->num_components; c++) {
        g_free(scan.components[c].strip.data);
    }
    decoder->kept.scan = (Span){decoder->scan_start, read ? scan.stream.input.at - 2 : 0};
    return read && !span_has_zeros(decoder->kept.scan, HOLE_SIZE);
}
