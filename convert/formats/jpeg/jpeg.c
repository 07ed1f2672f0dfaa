/*
 * The JPEG reader. The usual samplings come as planes, with no upsampling or colour conversion.
 * Even where the compressed data is kept, it is decoded at an eighth of its size, to prove it
 * whole.
 */
#include "convert/colour/cicp.h"
#include "convert/formats/jpeg/decoder.h"
#include "convert/formats/reader.h"
#include "convert/render/canvas.h"

#if JPEG_LIB_VERSION >= 70
#define DCT_scaled_size DCT_h_scaled_size
#define min_DCT_scaled_size min_DCT_h_scaled_size
#endif

enum { MOST_BLOCK_ROWS = 2 * DCTSIZE };

static bool sniff(Job *job, Source *source)
{
    (void)job;
    return span_has(source->head, 0, SPAN_OF("\xff\xd8\xff"));
}

/* Whether the first and fourth components are at full size, and the two between at full or half. */
static bool has_usual_planes(const struct jpeg_decompress_struct *jpeg)
{
    if (jpeg->jpeg_color_space == JCS_RGB || jpeg->max_h_samp_factor > 2 ||
        jpeg->max_v_samp_factor > 2) {
        return false;
    }
    for (int c = 0; c < jpeg->num_components; c++) {
        const jpeg_component_info *component = &jpeg->comp_info[c];
        bool chroma = c == 1 || c == 2;
        if (component->h_samp_factor != (chroma ? 1 : jpeg->max_h_samp_factor) ||
            component->v_samp_factor != (chroma ? 1 : jpeg->max_v_samp_factor)) {
            return false;
        }
    }
    return true;
}

/* A picture in several scans is held whole, as coefficients, until the last has been read. These
 * two put it in the job's memory: counted, and on huge pages, which saves a sixth of the time. */
static jvirt_barray_ptr request_coefficients(j_common_ptr jpeg, int pool, boolean zeroed,
                                             JDIMENSION width, JDIMENSION height, JDIMENSION most)
{
    (void)zeroed, (void)most;
    JpegDecoder *decoder = (JpegDecoder *)jpeg;
    uint64_t bytes = (uint64_t)width * height * sizeof(JBLOCK);
    JBLOCKROW blocks = job_allocate(decoder->job, bytes);
    if (blocks == NULL) {
        longjmp(decoder->escape, 1);
    }
    decoder->coefficients = g_slist_prepend(decoder->coefficients, memset(blocks, 0, bytes));
    JBLOCKARRAY rows = jpeg->mem->alloc_small(jpeg, pool, height * sizeof(JBLOCKROW));
    for (size_t y = 0; y < height; y++) {
        rows[y] = blocks + y * width;
    }
    return (jvirt_barray_ptr)rows;
}

static JBLOCKARRAY access_coefficients(j_common_ptr jpeg, jvirt_barray_ptr rows, JDIMENSION first,
                                       JDIMENSION count, boolean writable)
{
    (void)jpeg, (void)count, (void)writable;
    return (JBLOCKARRAY)rows + first;
}

static void start(j_decompress_ptr jpeg, const Page *page)
{
    jpeg->mem->request_virt_barray = request_coefficients;
    jpeg->mem->access_virt_barray = access_coefficients;
    jpeg->scale_denom = page->reduction;
    jpeg->raw_data_out = page->read_blocks != NULL;
    jpeg_start_decompress(jpeg);
}

static bool finish(JpegDecoder *decoder)
{
    if (!decoder_finish(decoder)) {
        return false;
    }
    markers_note_extras(decoder);
    return true;
}

static void put_planes(j_decompress_ptr jpeg, Canvas *canvas)
{
    /* An even number of rows at a time, even where an eighth of a block is one row. */
    uint32_t together = (uint32_t)(jpeg->max_v_samp_factor * jpeg->min_DCT_scaled_size);
    bool inks = jpeg->jpeg_color_space == JCS_CMYK;
    Block block = {.width = jpeg->output_width,
                   .height = MAX(together, 2),
                   .depth = 8,
                   .fourth_depth = 8,
                   .matrix = inks ? MATRIX_INVERTED_INKS : MATRIX_BT601};
    JSAMPROW rows[4][MOST_BLOCK_ROWS];
    for (int c = 0; c < jpeg->num_components; c++) {
        const jpeg_component_info *component = &jpeg->comp_info[c];
        size_t stride =
            round_up((size_t)(component->width_in_blocks + 1) * component->DCT_scaled_size, 32);
        uint8_t *plane =
            jpeg->mem->alloc_large((j_common_ptr)jpeg, JPOOL_IMAGE, stride * MOST_BLOCK_ROWS);
        for (size_t y = 0; y < MOST_BLOCK_ROWS; y++) {
            rows[c][y] = plane + y * stride;
        }
        block.planes[c] = plane;
        block.strides[c] = stride;
        if (c == 1) {
            block.half_width_chroma =
                component->DCT_scaled_size < jpeg->max_h_samp_factor * jpeg->min_DCT_scaled_size;
            block.half_height_chroma = (uint32_t)component->DCT_scaled_size < together;
        }
    }
    for (; block.top < jpeg->output_height; block.top += block.height) {
        for (uint32_t y = 0; y < block.height && jpeg->output_scanline < jpeg->output_height;
             y += together) {
            jpeg_read_raw_data(
                jpeg, (JSAMPARRAY[]){rows[0] + y, rows[1] + y, rows[2] + y, rows[3] + y}, together);
        }
        canvas_put(canvas, &block);
    }
}

static bool read_blocks(Job *job, Page *page, Canvas *canvas)
{
    (void)job;
    JpegDecoder *decoder = page->reader;
    if (setjmp(decoder->escape) != 0) {
        return false;
    }
    start(&decoder->jpeg, page);
    put_planes(&decoder->jpeg, canvas);
    return finish(decoder);
}

static void read_row(j_decompress_ptr jpeg, uint8_t *row)
{
    jpeg_read_scanlines(jpeg, &row, 1);
    /* Photoshop stores CMYK counting down from bare paper, and every other writer follows it. */
    for (size_t i = 0; jpeg->out_color_space == JCS_CMYK && i < (size_t)jpeg->output_width * 4;
         i++) {
        row[i] = UINT8_MAX - row[i];
    }
}

static bool read_rows(Job *job, Page *page, uint8_t *rows, size_t stride, uint32_t count)
{
    (void)job;
    JpegDecoder *decoder = page->reader;
    j_decompress_ptr jpeg = &decoder->jpeg;
    if (setjmp(decoder->escape) != 0) {
        return false;
    }
    if (jpeg->output_scanline == 0) {
        start(jpeg, page);
    }
    for (uint32_t y = 0; y < count; y++) {
        read_row(jpeg, rows + y * stride);
    }
    return jpeg->output_scanline < jpeg->output_height || finish(decoder);
}

static bool render(Job *job, JpegDecoder *decoder)
{
    const struct jpeg_decompress_struct *jpeg = &decoder->jpeg;
    if (jpeg->jpeg_color_space == JCS_UNKNOWN) {
        return job_refuse(job, CAUSE_UNSUPPORTED_FORM, "a JPEG of %d components",
                          jpeg->num_components);
    }
    bool planar = has_usual_planes(jpeg);
    Page page = {
        .width = jpeg->image_width,
        .height = jpeg->image_height,
        .model = jpeg->num_components == 1   ? MODEL_GREY
                 : jpeg->num_components == 4 ? MODEL_CMYK
                                             : MODEL_RGB,
        .read_rows = read_rows,
        .read_blocks = planar ? read_blocks : NULL,
        .reader = decoder,
        .coarse_chroma = planar && jpeg->max_h_samp_factor == 2 && jpeg->max_v_samp_factor == 2,
        .most_reduction = DCTSIZE,
        .kept = can_keep(jpeg) ? &decoder->kept : NULL,
    };
    g_autofree uint8_t *profile = markers_describe(decoder, &page);
    (void)profile;
    return page_render(job, &page);
}

static bool read_jpeg(Job *job, Source *source)
{
    if (!source_load(job, source)) {
        return false;
    }
    g_autofree uint8_t *mended = height_moved_to_header(job, source);
    Source whole = source_of_memory((Span){mended ?: source->whole.data, source->size});
    JpegDecoder decoder;
    bool done = decoder_read_header(&decoder, job, &whole) && render(job, &decoder);
    decoder_close(&decoder);
    return done;
}

const Reader jpeg_reader = {.format = "JPEG", .sniff = sniff, .read = read_jpeg};
