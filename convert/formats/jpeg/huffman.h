/* Reads the coefficients of one baseline block, or leaps over them. */
#pragma once

#include "convert/formats/jpeg/bits.h"
#include "convert/kernels/kernels.h"

#include <stdio.h>

#include <jpeglib.h>

enum { PEEK_BITS = 11, LEAP_BITS = 12 };

/* What one symbol, or several, pass over. */
typedef struct {
    uint8_t bits;
    uint8_t coefficients; /* plus a flag where it ends the block */
} Leap;

typedef struct {
    Leap leap;      /* no bits where there is no such code */
    uint8_t length; /* of the code alone, after which comes the level */
    uint8_t symbol;
} Code;

typedef struct {
    Code short_codes[1 << PEEK_BITS];
    Leap leaps[1 << LEAP_BITS]; /* as many symbols as those bits show */
    Code long_codes[256];
    uint32_t long_ends[256]; /* of each one's range, among all strings of 16 bits */
    uint32_t long_count;
} Huffman;

typedef enum { FOR_DIFFERENCES, FOR_READING_LEVELS, FOR_PASSING_LEVELS } HuffmanUse;

/* False if the table is missing or impossible. */
bool huffman_arrange(const JHUFF_TBL *table, HuffmanUse use, Huffman *huffman);

/* These are false where the bits make no sense. */
bool huffman_add_difference(const Huffman *dc, Bits *bits, int32_t *mean);
bool huffman_read_levels(const Huffman *ac, Bits *bits, Spectra *spectra, size_t block);
bool huffman_pass_levels(const Huffman *ac, Bits *bits);
