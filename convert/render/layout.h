/* Where a page lands in an output: its size, crop or border, and density. Pure arithmetic. */
#pragma once

#include "convert/page.h"

/* Output pixel i covers the page from origin + i * step to one step further, in stored pixels. */
typedef struct {
    uint32_t size;
    double origin, step;
} Axis;

/* Along the page's stored axes, before any turning. */
typedef struct {
    Axis x, y;
    double dpi; /* 0 if unknown */
} Layout;

/* `page` has a pixel_aspect, and x_dpi if any density is known. */
Layout layout_for(const Page *page, const OutputSpec *spec);

/* The same picture with each side multiplied by `factor`. */
Layout layout_scaled(Layout layout, double factor);

/* Whether each output pixel is one stored pixel of the page. */
bool layout_is_whole(const Layout *layout, const Page *page);
bool layout_same_pixels(const Layout *a, const Layout *b);

/* Notes what the customer might not expect: a coarse or much cropped print, or JPEG's own limit. */
void layout_note(Job *job, const Page *page, const OutputSpec *spec, const Layout *layout);

static inline bool is_print(const OutputSpec *spec)
{
    return spec->paper.width > 0;
}
