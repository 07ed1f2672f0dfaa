/* What the parts of the BMP reader share. */
#pragma once

#include "convert/page.h"
#include "convert/source.h"

typedef enum {
    BMP_PLAIN,
    BMP_RLE8,
    BMP_RLE4,
    BMP_BIT_FIELDS,
    BMP_JPEG,
    BMP_PNG,
    BMP_ALPHA_BIT_FIELDS,
} BmpCompression;

typedef struct {
    Page page;
    bool top_down;
    uint32_t bits, compression;
    uint32_t masks[4]; /* red, green, blue, alpha */
    uint8_t palette[256][3];
    uint64_t pixels_offset;
    uint64_t profile_offset, profile_size;
} BmpHeader;

bool bmp_is_header_size(uint32_t size);
bool bmp_read_header(Job *job, const Source *source, BmpHeader *header);

/* Expands run-length data to one palette index a pixel, in the file's order of rows. */
bool bmp_expand_runs(Job *job, const Source *source, const BmpHeader *header, uint8_t *indices);
