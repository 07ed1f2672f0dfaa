/* Tells harmless damage in a JPEG from the kind that loses part of the picture. */
#include "convert/formats/jpeg/decoder.h"

#include <jerror.h>

enum { HOLE_SIZE = 64, LEAST_ZERO_TAIL = 16, STUFFINGS_OF_CODED_DATA = 4 };

static const uint8_t *position(const JpegDecoder *decoder)
{
    return decoder->ran_out ? decoder->bytes.data + decoder->bytes.size
                            : decoder->jpeg.src->next_input_byte;
}

static bool refuse_unfinished(const JpegDecoder *decoder)
{
    if (decoder->zero_tail >= LEAST_ZERO_TAIL) {
        return job_refuse(decoder->job, CAUSE_ZERO_FILLED,
                          "the last %zu bytes are zeros, where the rest of the picture should be",
                          decoder->zero_tail);
    }
    return job_refuse(decoder->job, CAUSE_CUT_SHORT, "the data ends before the picture does");
}

static bool refuse_hole(const JpegDecoder *decoder)
{
    return job_refuse(decoder->job, CAUSE_DAMAGED,
                      "part of the picture's data has been replaced by zeros");
}

/* Looks through the data that has been decoded since the last look, up to `end`. */
static bool passed_zeros(JpegDecoder *decoder, const uint8_t *end)
{
    const uint8_t *start = decoder->checked_to;
    if (start == NULL || end <= start) {
        return false;
    }
    decoder->checked_to = end;
    return span_has_zeros((Span){start, (size_t)(end - start)}, HOLE_SIZE);
}

static Cause cause_of(int message)
{
    switch (message) {
    case JERR_BAD_PRECISION:
    case JERR_SOF_UNSUPPORTED:
    case JERR_EMPTY_IMAGE: /* its height comes later, and not at the end */
    case JERR_IMAGE_TOO_BIG:
    case JERR_FRACT_SAMPLE_NOTIMPL:
    case JERR_CONVERSION_NOTIMPL:
        return CAUSE_UNSUPPORTED_FORM;
    case JERR_OUT_OF_MEMORY:
        return CAUSE_TOO_MUCH_MEMORY;
    default:
        return CAUSE_DAMAGED;
    }
}

static void on_error(j_common_ptr jpeg)
{
    JpegDecoder *decoder = (JpegDecoder *)jpeg;
    int message = jpeg->err->msg_code;
    bool ended = decoder->jpeg.unread_marker == JPEG_EOI &&
                 (message == JWRN_HIT_MARKER || message == JWRN_MUST_RESYNC);
    bool awaits_height = message == JERR_EMPTY_IMAGE &&
                         !span_has(decoder->bytes, decoder->bytes.size - 2, SPAN_OF("\xff\xd9"));
    if (!decoder->ran_out && passed_zeros(decoder, position(decoder))) {
        refuse_hole(decoder);
    } else if (decoder->ran_out || ended || awaits_height) {
        refuse_unfinished(decoder);
    } else {
        char text[JMSG_LENGTH_MAX];
        jpeg->err->format_message(jpeg, text);
        job_refuse(decoder->job, cause_of(message), "%s", text);
    }
    longjmp(decoder->escape, 1);
}

/*
 * Whether bytes that the decoder had no use for are coded data, which alone has each 0xff followed
 * by a zero. If so, some earlier part was repeated or replaced, and all after it is out of place.
 */
static bool is_coded_data(const uint8_t *start, const uint8_t *end)
{
    unsigned stuffings = 0;
    for (const uint8_t *at = start; at + 1 < end && (at[0] != 0xff || at[1] == 0); at++) {
        stuffings += at[0] == 0xff;
    }
    return stuffings >= STUFFINGS_OF_CODED_DATA;
}

static bool refuse_misplaced(const JpegDecoder *decoder)
{
    return job_refuse(decoder->job, CAUSE_DAMAGED, "part of the picture's data is out of place");
}

static const uint8_t *past_zeros(const uint8_t *at, const uint8_t *end)
{
    while (at < end && *at == 0) {
        at++;
    }
    return at;
}

/* Bytes left over after a scan are padding, unless damage has made the decoder finish early. */
static bool check_left_over(JpegDecoder *decoder, size_t size)
{
    const uint8_t *marker = position(decoder);
    const uint8_t *stop = marker - size;
    const uint8_t *data = past_zeros(stop, marker);
    if (data < marker && *data != 0xff) {
        stop = data;
    } else if (decoder->checked_to != NULL && stop - decoder->checked_to > HOLE_SIZE) {
        /* With only zeros left, earlier ones may be blank paper. */
        decoder->checked_to = stop - HOLE_SIZE;
    }
    if (passed_zeros(decoder, stop)) {
        return refuse_hole(decoder);
    }
    return decoder->checked_to == NULL || !is_coded_data(stop, marker) || refuse_misplaced(decoder);
}

static void on_message(j_common_ptr jpeg, int level)
{
    JpegDecoder *decoder = (JpegDecoder *)jpeg;
    if (level >= 0) {
        return;
    }
    switch (jpeg->err->msg_code) {
    case JWRN_JPEG_EOF: /* harmless if only the end marker is missing; else more warnings follow */
        decoder->ran_out = true;
        break;
    case JWRN_EXTRANEOUS_DATA:
        if (!check_left_over(decoder, (size_t)jpeg->err->msg_parm.i[0])) {
            longjmp(decoder->escape, 1);
        }
        break;
    case JWRN_ADOBE_XFORM:
    case JWRN_JFIF_MAJOR:
    case JWRN_NOT_SEQUENTIAL:
        break;
    default:
        on_error(jpeg);
    }
}

bool decoder_read_header(JpegDecoder *decoder, Job *job, const Source *source)
{
    size_t zero_tail = source_zero_tail(job, source, source->size);
    if (zero_tail == 1) {
        zero_tail = 0; /* a last byte of data, since a tail of zeros covers the end marker too */
    }
    *decoder = (JpegDecoder){.job = job,
                             .bytes = {source->whole.data, source->whole.size - zero_tail},
                             .zero_tail = zero_tail};
    j_decompress_ptr jpeg = &decoder->jpeg;
    jpeg->err = jpeg_std_error(&decoder->errors);
    decoder->errors.error_exit = on_error;
    decoder->errors.emit_message = on_message;
    if (setjmp(decoder->escape) != 0) {
        return false;
    }
    jpeg_create_decompress(jpeg);
    jpeg_mem_src(jpeg, decoder->bytes.data, decoder->bytes.size);
    jpeg_save_markers(jpeg, JPEG_APP0 + 1, UINT16_MAX);
    jpeg_save_markers(jpeg, JPEG_APP0 + 2, UINT16_MAX);
    jpeg_save_markers(jpeg, JPEG_APP0 + 13, UINT16_MAX);
    jpeg_save_markers(jpeg, JPEG_COM, UINT8_MAX);
    jpeg_read_header(jpeg, TRUE);
    decoder->scan_start = decoder->checked_to = position(decoder);
    decoder->kept.frame = jpeg;
    return true;
}

void decoder_close(JpegDecoder *decoder)
{
    jpeg_destroy_decompress(&decoder->jpeg);
    g_slist_free_full(decoder->coefficients, free);
}

/* A Huffman table's first symbol has the code of all zeros. Where that symbol means "end of
 * block", blank paper or an even gradient is coded as zeros; under other tables no picture is. */
static bool zeros_are_natural(const struct jpeg_decompress_struct *jpeg)
{
    if (jpeg->arith_code || jpeg->progressive_mode) {
        return !jpeg->arith_code;
    }
    for (int i = 0; i < jpeg->comps_in_scan; i++) {
        const jpeg_component_info *component = jpeg->cur_comp_info[i];
        if (jpeg->ac_huff_tbl_ptrs[component->ac_tbl_no]->huffval[0] != 0) {
            return false;
        }
    }
    return true;
}

/* With no end marker, only the scans themselves can show that none is still to come. */
static bool has_every_scan(const struct jpeg_decompress_struct *jpeg)
{
    for (int c = 0; c < jpeg->num_components; c++) {
        if (jpeg->comp_info[c].quant_table == NULL) {
            return false;
        }
        for (int i = 0; jpeg->progressive_mode && i < DCTSIZE2; i++) {
            if (jpeg->coef_bits[c][i] != 0) {
                return false;
            }
        }
    }
    return !jpeg->arith_code; /* whose decoder cannot tell that its data ran out */
}

/* Where the only scan's data stops, which is before any marker that libjpeg has read ahead. */
static const uint8_t *scan_end(const JpegDecoder *decoder)
{
    const uint8_t *end = position(decoder);
    if (decoder->jpeg.unread_marker != 0 && !decoder->ran_out) {
        end--;
    }
    while (end > decoder->scan_start && end[-1] == 0xff) {
        end--;
    }
    return end;
}

/* A hole mostly puts the decoder out of step, but in a scan of finer detail it can fall back in.
 * Such scans code blank areas as runs, so no picture gives many zeros there. */
static bool has_hole_in_detail(Span scans)
{
    enum { DETAIL_HOLE_SIZE = 256 };
    const Span marker = SPAN_OF("\xff\xda");
    /* Padding may come before the end marker. */
    static const uint8_t ending[] = {0, 0xff, JPEG_EOI};
    while (scans.size > 0 && memchr(ending, scans.data[scans.size - 1], sizeof ending) != NULL) {
        scans.size--;
    }
    Cursor cursor = cursor_big(scans);
    for (cursor_take(&cursor, span_find(scans, marker)); cursor_left(&cursor) > 0;) {
        cursor_take(&cursor, 4);
        cursor_take(&cursor, 2ULL * cursor_u8(&cursor));
        uint8_t first_coefficient = cursor_u8(&cursor);
        Span rest = {scans.data + cursor.at, cursor_left(&cursor)};
        Span scan = cursor_take(&cursor, span_find(rest, marker));
        if (first_coefficient > 0 && span_has_zeros(scan, DETAIL_HOLE_SIZE)) {
            return true;
        }
    }
    return false;
}

bool decoder_finish(JpegDecoder *decoder)
{
    j_decompress_ptr jpeg = &decoder->jpeg;
    if (decoder->ran_out && !has_every_scan(jpeg)) {
        return refuse_unfinished(decoder);
    }
    const uint8_t *end = scan_end(decoder);
    decoder->kept.scan = (Span){decoder->scan_start, (size_t)(end - decoder->scan_start)};
    if (jpeg_has_multiple_scans(jpeg) && !jpeg->arith_code) {
        return !has_hole_in_detail(decoder->kept.scan) || refuse_hole(decoder);
    }
    const uint8_t *file_end = decoder->bytes.data + decoder->bytes.size;
    const uint8_t *left = jpeg->unread_marker == 0 ? past_zeros(end, file_end) : file_end;
    bool data_left = left < file_end && *left != 0xff;
    if ((data_left || !zeros_are_natural(jpeg)) && passed_zeros(decoder, end)) {
        return refuse_hole(decoder);
    }
    return !is_coded_data(left, file_end) || refuse_misplaced(decoder);
}
