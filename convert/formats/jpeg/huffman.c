/* Fills the look-up tables from a JPEG's own list of code lengths and symbols. */
#include "convert/formats/jpeg/huffman.h"

static Leap leap_from(const Huffman *huffman, uint32_t peek)
{
    Leap leap = {0};
    while (leap.bits < PEEK_BITS && leap.coefficients < DCTSIZE2 / 2) {
        Code code = huffman->short_codes[(peek << leap.bits) % (1 << PEEK_BITS)];
        if (code.length == 0 || leap.bits + code.length > PEEK_BITS) {
            break;
        }
        Leap step = huffman_step(code);
        leap.bits += step.bits;
        leap.coefficients += step.coefficients;
    }
    return leap.bits > 0 ? leap : (Leap){0, LEAP_UNKNOWN};
}

bool huffman_arrange(const JHUFF_TBL *table, Huffman *huffman)
{
    enum { UNSEEN_BITS = LONGEST_CODE - PEEK_BITS };
    uint32_t start = 0;
    for (int length = 1; table != NULL && length <= LONGEST_CODE; length++) {
        for (int i = 0; i < table->bits[length]; i++) {
            uint32_t end = start + (1 << (LONGEST_CODE - length));
            if (end >= 1 << LONGEST_CODE || huffman->count == G_N_ELEMENTS(huffman->codes)) {
                return false;
            }
            Code code = {(uint8_t)length, table->huffval[huffman->count]};
            huffman->codes[huffman->count] = code;
            huffman->ends[huffman->count++] = end;
            if (length <= PEEK_BITS) {
                huffman->first_long++;
                for (uint32_t peek = start >> UNSEEN_BITS; peek < end >> UNSEEN_BITS; peek++) {
                    huffman->short_codes[peek] = code;
                }
            }
            start = end;
        }
    }
    for (uint32_t peek = 0; peek < 1 << PEEK_BITS; peek++) {
        huffman->leaps[peek] = leap_from(huffman, peek);
    }
    return huffman->count > 0;
}
