/* Huffman coding of quantised blocks. */
#pragma once

#include "convert/kernels/kernels.h"

#include <stdio.h>

#include <jpeglib.h>

enum { MOST_LEVEL = 1023, MOST_BLOCK_BYTES = 4 * DCTSIZE2 };

/* Each entry has its bits above their count, which takes the lowest five. */
typedef struct {
    uint32_t dc[16], ac[256];
    uint32_t amplitudes[4 * MOST_LEVEL + 1];
} Codes;

void codes_arrange(Codes *codes, const JHUFF_TBL *dc, const JHUFF_TBL *ac);

/* Writes up to 8 bytes past `next`. */
typedef struct {
    uint8_t *next;
    uint64_t bits; /* the latest is lowest */
    uint32_t count;
} BitWriter;

/* `mean` is the last block's first level, and becomes this one's. */
void entropy_put_block(BitWriter *writer, const Codes *codes, const Spectra *spectra, size_t block,
                       int32_t *mean);

/* Ends the data that began at `start`, and copies it to `into` with a zero after each FF. */
uint8_t *entropy_finish(BitWriter *writer, const uint8_t *start, uint8_t *into);
