/* Takes a page's samples as they are decoded, while they are in cache, and keeps them as sRGB. */
#pragma once

#include "convert/colour/colour.h"
#include "convert/render/picture.h"

#include <stdatomic.h>

/* In place of an H.273 matrix: the planes are C, M and Y, each counting down from bare paper. */
enum { MATRIX_INVERTED_INKS = 256 };

/* A rectangle of a page, in the planes that its decoder gives. */
typedef struct {
    /* Y, Cb and Cr, or only Y; then alpha, or for CMYK the black ink counting down from bare paper.
     * Samples of over 8 bits take 16. */
    const uint8_t *planes[4];
    size_t strides[4];
    uint32_t left, top; /* even */
    uint32_t width, height;
    uint32_t depth, fourth_depth;
    bool half_width_chroma, half_height_chroma;
    uint32_t matrix; /* one that cicp_matrix() knows */
    bool limited_range;
} Block;

struct Canvas {
    const Page *page;
    const Colour *colour;
    const Kernels *kernels;
    Picture picture;
    atomic_bool saw_transparency;
};

/* What lies outside the page is dropped. Threads may put different blocks at once. */
void canvas_put(Canvas *canvas, const Block *block);

/* Fills the canvas through its page's read_rows. */
bool canvas_read_rows(Job *job, Page *page, Canvas *canvas);

/* Fills `run` with `count` pixels of row `y` from column `x` on, both counted within the area. */
typedef void Unpack(const void *source, uint32_t x, uint32_t y, Run *run, size_t count);

typedef struct {
    uint32_t left, top, width, height;
} Area;

/* The work that the two above share: colour, transparency and packing, for an area of the page. */
void canvas_paint(Canvas *canvas, Area area, Unpack *unpack, const void *source);
