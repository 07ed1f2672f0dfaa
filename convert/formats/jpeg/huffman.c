/* Look-up tables for a JPEG's codes, and loops with one branch that is hard to foresee: the last.
 */
#include "convert/formats/jpeg/huffman.h"

enum {
    LONGEST_CODE = 16,
    LONGEST_DIFFERENCE = 11,
    SIXTEEN_ZEROS = 0xf0,
    UNKNOWN = DCTSIZE2, /* as a count of coefficients, this leaves the quick loop */
    ENDS_BLOCK = 2 * DCTSIZE2,
};

static const Code no_code = {.leap = {0, UNKNOWN}};

/* A symbol has a run of zeros in its high half, and in its low the length of the level. */
static Code code_of(uint8_t length, uint8_t symbol)
{
    bool ends = symbol % 16 == 0 && symbol != SIXTEEN_ZEROS;
    return (Code){{length + symbol % 16, ends ? ENDS_BLOCK : symbol / 16 + 1}, length, symbol};
}

static inline Code short_code_at(const Huffman *huffman, uint64_t bits)
{
    return huffman->short_codes[bits >> (64 - PEEK_BITS)];
}

static inline Code code_at(const Huffman *huffman, uint64_t bits)
{
    Code code = short_code_at(huffman, bits);
    for (uint32_t i = 0; code.length == 0 && i < huffman->long_count; i++) {
        if (bits >> (64 - LONGEST_CODE) < huffman->long_ends[i]) {
            code = huffman->long_codes[i];
        }
    }
    return code;
}

static Leap leap_from(const Huffman *huffman, uint64_t bits)
{
    Leap leap = {0};
    while (leap.coefficients < DCTSIZE2 / 2) {
        Code code = short_code_at(huffman, bits << leap.bits);
        if (code.length == 0 || leap.bits + code.length > LEAP_BITS) {
            break;
        }
        leap.bits += code.leap.bits;
        leap.coefficients += code.leap.coefficients;
    }
    return leap.bits > 0 ? leap : no_code.leap;
}

bool huffman_arrange(const JHUFF_TBL *table, HuffmanUse use, Huffman *huffman)
{
    enum { UNSEEN_BITS = LONGEST_CODE - PEEK_BITS };
    uint32_t count = 0;
    uint32_t peek = 0;
    huffman->long_count = 0;
    for (uint32_t length = 1, end = 0; table != NULL && length <= LONGEST_CODE; length++) {
        for (int i = 0; i < table->bits[length]; i++) {
            end += 1 << (LONGEST_CODE - length);
            if (end >= 1 << LONGEST_CODE || count == G_N_ELEMENTS(table->huffval) ||
                (use == FOR_DIFFERENCES && table->huffval[count] > LONGEST_DIFFERENCE)) {
                return false;
            }
            Code code = code_of((uint8_t)length, table->huffval[count++]);
            if (length > PEEK_BITS) {
                huffman->long_codes[huffman->long_count] = code;
                huffman->long_ends[huffman->long_count++] = end;
            }
            while (length <= PEEK_BITS && peek < end >> UNSEEN_BITS) {
                huffman->short_codes[peek++] = code;
            }
        }
    }
    while (peek < 1 << PEEK_BITS) {
        huffman->short_codes[peek++] = no_code;
    }
    for (uint64_t bits = 0; use == FOR_PASSING_LEVELS && bits < 1 << LEAP_BITS; bits++) {
        huffman->leaps[bits] = leap_from(huffman, bits << (64 - LEAP_BITS));
    }
    return count > 0;
}

/* A level that opens with a 0 is negative, and counts up from the least of its length. */
static inline int32_t take_level(Bits *bits, Code code)
{
    uint64_t level = bits->bits << code.length;
    uint64_t negative = (level >> 63) - 1;
    uint64_t size = (level ^ negative) >> 1 >> (63 - code.symbol % 16);
    bits_drop(bits, code.leap.bits);
    return (int32_t)((size ^ negative) - negative);
}

bool huffman_add_difference(const Huffman *dc, Bits *bits, int32_t *mean)
{
    bits_refill(bits);
    Code code = code_at(dc, bits->bits);
    *mean += take_level(bits, code);
    return code.length > 0 && ABS(*mean) <= INT16_MAX;
}

bool huffman_read_levels(const Huffman *ac, Bits *stream, Spectra *spectra, size_t block)
{
    Bits bits = *stream;
    Code code;
    size_t done = 1;
    do {
        code = short_code_at(ac, bits.bits);
        bits_refill(&bits);
        if (G_UNLIKELY(code.length == 0)) {
            code = code_at(ac, bits.bits);
        }
        int32_t level = take_level(&bits, code);
        done += code.leap.coefficients;
        if (G_UNLIKELY(done > DCTSIZE2)) {
            break;
        }
        spectra->levels[done - 1][block] = level;
    } while (done < DCTSIZE2);
    *stream = bits;
    return done == DCTSIZE2 || code.leap.coefficients == ENDS_BLOCK;
}

bool huffman_pass_levels(const Huffman *ac, Bits *stream)
{
    Bits bits = *stream;
    Leap leap;
    size_t done = 1;
    do {
        leap = ac->leaps[bits.bits >> (64 - LEAP_BITS)];
        bits_refill(&bits);
        /* A full block has no end code, so a leap must not carry past its last coefficient. */
        if (G_UNLIKELY(done + leap.coefficients % ENDS_BLOCK >= DCTSIZE2)) {
            leap = code_at(ac, bits.bits).leap;
        }
        bits_drop(&bits, leap.bits);
        done += leap.coefficients;
    } while (done < DCTSIZE2);
    *stream = bits;
    return done == DCTSIZE2 || leap.coefficients >= ENDS_BLOCK;
}
