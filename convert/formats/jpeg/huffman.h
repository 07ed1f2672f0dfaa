/* A JPEG's Huffman codes, arranged for passing over coefficients rather than for reading them. */
#pragma once

#include "convert/render/writer.h"

enum { PEEK_BITS = 12, LONGEST_CODE = 16, LEAP_UNKNOWN = DCTSIZE2, LEAP_ENDS_BLOCK = 2 * DCTSIZE2 };

typedef struct {
    uint8_t length; /* 0 where there is no such code */
    uint8_t symbol; /* a run of zeros in its high half; in its low, how many more bits follow */
} Code;

/* As many AC symbols as one peek shows. */
typedef struct {
    uint8_t bits;
    uint8_t coefficients; /* or LEAP_UNKNOWN; plus LEAP_ENDS_BLOCK */
} Leap;

typedef struct {
    Code short_codes[1 << PEEK_BITS];
    Leap leaps[1 << PEEK_BITS];
    Code codes[256];    /* in order */
    uint32_t ends[256]; /* of each code's range, among all strings of LONGEST_CODE bits */
    uint32_t first_long, count;
} Huffman;

/* Start from zeros. False if the table is missing or impossible. */
bool huffman_arrange(const JHUFF_TBL *table, Huffman *huffman);

/* The code at the top of `bits`. */
static inline Code huffman_code(const Huffman *huffman, uint64_t bits)
{
    Code code = huffman->short_codes[bits >> (64 - PEEK_BITS)];
    for (uint32_t i = huffman->first_long; code.length == 0 && i < huffman->count; i++) {
        if (bits >> (64 - LONGEST_CODE) < huffman->ends[i]) {
            code = huffman->codes[i];
        }
    }
    return code;
}

/* What one AC symbol passes over. */
static inline Leap huffman_step(Code code)
{
    enum { SIXTEEN_ZEROS = 0xf0 };
    uint8_t extra = code.symbol & 15;
    bool ends = extra == 0 && code.symbol != SIXTEEN_ZEROS;
    return (Leap){code.length + extra, ends ? LEAP_ENDS_BLOCK : (code.symbol >> 4) + 1};
}
