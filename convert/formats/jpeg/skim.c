/*
 * Proves a plain JPEG whole, and gets it at an eighth of its size, by reading each block's mean and
 * leaping over the rest. It takes only a faultless scan: libjpeg is the judge of any other.
 */
#include "convert/colour/cicp.h"
#include "convert/formats/jpeg/decoder.h"
#include "convert/formats/jpeg/huffman.h"
#include "convert/render/canvas.h"

enum {
    LARGEST_DIFFERENCE_BITS = 11,
    MOST_UNIT_BYTES = 6 * DCTSIZE2 * 4, /* six blocks, of under four bytes a coefficient */
    WINDOW_SIZE = 32768,
};

/* Over unstuffed bytes. */
typedef struct {
    const uint8_t *next;
    uint64_t bits; /* the next is highest */
    uint32_t count;
} Bits;

typedef struct {
    const struct jpeg_decompress_struct *jpeg;
    Huffman dc[2], ac[2];
    int64_t means[3];
    uint8_t rows[3][2][JPEG_MAX_SIDE / DCTSIZE + 2 * KERNEL_STEP];

    Cursor input; /* stops at each marker */
    Bits bits;
    size_t filled;
    uint8_t window[WINDOW_SIZE + 2 * MOST_UNIT_BYTES];
} Skim;

/* Leaves at least 56 bits. */
static inline void refill(Bits *bits)
{
    uint64_t word;
    memcpy(&word, bits->next, sizeof word);
    bits->bits |= GUINT64_FROM_BE(word) >> bits->count;
    bits->next += (63 - bits->count) / 8;
    bits->count |= 56;
}

static inline void drop(Bits *bits, uint32_t count)
{
    bits->bits <<= count;
    bits->count -= count;
}

static inline bool pass_coefficients(Bits *bits, const Huffman *ac)
{
    for (uint32_t done = 1; done != DCTSIZE2;) {
        Leap leap = ac->leaps[bits->bits >> (64 - PEEK_BITS)];
        refill(bits);
        /* A full block has no end code, so a leap must not carry past its last coefficient. */
        if (__builtin_expect(done + leap.coefficients >= DCTSIZE2, false)) {
            if (done + leap.coefficients % LEAP_ENDS_BLOCK >= DCTSIZE2) {
                leap = huffman_step(huffman_code(ac, bits->bits));
            }
            if (done + leap.coefficients > DCTSIZE2 || leap.bits == 0) {
                drop(bits, leap.bits);
                return leap.coefficients >= LEAP_ENDS_BLOCK && leap.bits > 0;
            }
        }
        drop(bits, leap.bits);
        done += leap.coefficients;
    }
    return true;
}

static inline bool read_block(Skim *skim, Bits *bits, int c, uint8_t *sample)
{
    const jpeg_component_info *component = &skim->jpeg->comp_info[c];
    refill(bits);
    Code code = huffman_code(&skim->dc[component->dc_tbl_no], bits->bits);
    if (code.length == 0 || code.symbol > LARGEST_DIFFERENCE_BITS) {
        return false;
    }
    drop(bits, code.length);
    int64_t stored = (int64_t)(bits->bits >> 1 >> (63 - code.symbol));
    int64_t all_ones = (1 << code.symbol) - 1;
    skim->means[c] += stored - (all_ones & -(int64_t)(2 * stored <= all_ones));
    drop(bits, code.symbol);
    int64_t step = skim->jpeg->quant_tbl_ptrs[component->quant_tbl_no]->quantval[0];
    int64_t level = CENTERJSAMPLE + ((skim->means[c] * step + DCTSIZE / 2) >> 3);
    *sample = (uint8_t)CLAMP(level, 0, MAXJSAMPLE);
    return pass_coefficients(bits, &skim->ac[component->ac_tbl_no]);
}

/* Negative once it has read past the marker that ends its data. */
static int64_t bits_left(const Skim *skim)
{
    return 8 * (skim->window + skim->filled - skim->bits.next) + skim->bits.count;
}

/* Moves what is unread to the window's start, and fills the rest, dropping the zero after each FF.
 */
static void top_up(Skim *skim)
{
    size_t unread = (size_t)bits_left(skim);
    size_t kept = (unread + 7) / 8;
    memmove(skim->window, skim->window + skim->filled - kept, kept);
    Cursor *input = &skim->input;
    for (skim->filled = kept; skim->filled < WINDOW_SIZE && cursor_left(input) > 0;) {
        Span ahead = {input->bytes.data + input->at,
                      MIN(cursor_left(input), WINDOW_SIZE - skim->filled)};
        size_t plain = span_find(ahead, SPAN_OF("\xff"));
        bool stuffed = span_has(input->bytes, input->at + plain, SPAN_OF("\xff\0"));
        memcpy(skim->window + skim->filled, ahead.data, plain + stuffed);
        skim->filled += plain + stuffed;
        input->at += plain + (stuffed ? 2 : 0);
        if (!stuffed) {
            break;
        }
    }
    skim->bits = (Bits){.next = skim->window};
    refill(&skim->bits);
    drop(&skim->bits, (uint32_t)(8 * kept - unread));
}

/* One minimum coded unit: one, two or four blocks of luma, and one of each chroma. */
static bool read_unit(Skim *skim, size_t column, size_t row)
{
    if (bits_left(skim) < 8L * MOST_UNIT_BYTES &&
        !(span_has(skim->input.bytes, skim->input.at, SPAN_OF("\xff")) &&
          !span_has(skim->input.bytes, skim->input.at, SPAN_OF("\xff\0")))) {
        top_up(skim);
    }
    Bits bits = skim->bits;
    for (int c = 0; c < 3; c++) {
        const jpeg_component_info *component = &skim->jpeg->comp_info[c];
        for (size_t y = 0; y < (size_t)component->v_samp_factor; y++) {
            uint8_t *samples = skim->rows[c][row + y] + column * component->h_samp_factor;
            for (int x = 0; x < component->h_samp_factor; x++) {
                if (!read_block(skim, &bits, c, samples + x)) {
                    return false;
                }
            }
        }
    }
    skim->bits = bits;
    return bits_left(skim) >= 0;
}

static bool take_marker(Skim *skim, uint32_t marker)
{
    bool used_up = bits_left(skim) < 8;
    skim->filled = 0;
    skim->bits = (Bits){.next = skim->window};
    memset(skim->means, 0, sizeof skim->means);
    return used_up && cursor_u16(&skim->input) == (0xff00 | marker);
}

static bool read_units(Skim *skim, Canvas *canvas)
{
    const struct jpeg_decompress_struct *jpeg = skim->jpeg;
    Block block = {.width = jpeg->comp_info[0].width_in_blocks,
                   .height = 2,
                   .depth = 8,
                   .half_width_chroma = jpeg->max_h_samp_factor == 2,
                   .half_height_chroma = jpeg->max_v_samp_factor == 2,
                   .matrix = MATRIX_BT601};
    for (int c = 0; c < 3; c++) {
        block.planes[c] = skim->rows[c][0];
        block.strides[c] = sizeof skim->rows[c][0];
    }
    uint32_t height = jpeg->comp_info[0].height_in_blocks;
    uint32_t interval = jpeg->restart_interval;
    for (uint32_t y = 0, unit = 0; y < height;) {
        for (size_t column = 0; column < jpeg->comp_info[1].width_in_blocks; column++, unit++) {
            bool restarts = interval > 0 && unit > 0 && unit % interval == 0;
            if ((restarts && !take_marker(skim, JPEG_RST0 + (unit / interval - 1) % 8)) ||
                !read_unit(skim, column, y % 2)) {
                return false;
            }
        }
        y += (uint32_t)jpeg->max_v_samp_factor;
        if (y % 2 == 0 || y == height) {
            canvas_put(canvas, &block);
            block.top += 2;
        }
    }
    return take_marker(skim, JPEG_EOI);
}

bool skim_scan(JpegDecoder *decoder, Canvas *canvas)
{
    const struct jpeg_decompress_struct *jpeg = &decoder->jpeg;
    g_autofree Skim *skim = g_new0(Skim, 1);
    skim->jpeg = jpeg;
    skim->input = cursor_big(decoder->bytes);
    cursor_seek(&skim->input, (size_t)(decoder->scan_start - decoder->bytes.data));
    skim->bits.next = skim->window;
    for (int i = 0; i < 2; i++) {
        if (!huffman_arrange(jpeg->dc_huff_tbl_ptrs[i], &skim->dc[i]) ||
            !huffman_arrange(jpeg->ac_huff_tbl_ptrs[i], &skim->ac[i])) {
            return false;
        }
    }
    if (!read_units(skim, canvas)) {
        return false;
    }
    const uint8_t *end = decoder->bytes.data + skim->input.at - 2;
    decoder->kept.scan = (Span){decoder->scan_start, (size_t)(end - decoder->scan_start)};
    return !span_has_zeros(decoder->kept.scan, HOLE_SIZE);
}
