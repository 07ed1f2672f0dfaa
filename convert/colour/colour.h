/* The way from a page's stored colours to sRGB. */
#pragma once

#include "convert/kernels/kernels.h"
#include "convert/page.h"

#include <glib.h>
#include <lcms2.h>

typedef enum {
    ROUTE_NONE,   /* they are sRGB in effect */
    ROUTE_MATRIX, /* a curve for each channel, then a matrix */
    ROUTE_INKS,   /* a table that lcms2 fills */
    ROUTE_LCMS,   /* lcms2 itself, for the rest */
} Route;

typedef struct {
    Route route;
    uint32_t channels;
    bool srgb_curve;      /* the way to linear light, which needs no table */
    Curve *curves;        /* any other; NULL also where the samples are linear already */
    uint32_t curve_count; /* 1 where the channels share one */
    bool hlg, highlights;
    Affine matrix;
    uint32_t *inks;
    cmsHTRANSFORM transform;
} Colour;

/* Follows the strongest of the page's tags that can be used, and notes what a customer might ask
 * about. Clear the colour whether or not this succeeds. */
bool colour_choose(Job *job, const Page *page, Colour *colour);
void colour_clear(Colour *colour);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Colour, colour_clear)

/* Leaves sRGB in the first three channels. Any number of threads may call it at once. */
void colour_apply(const Colour *colour, const Kernels *kernels, Run *run, size_t count);

/* Whether it leaves greys as they are and moves other colours only a little, as from Display P3.
 * Pixels of one chroma and nearly one luma then all move alike. */
bool colour_is_gentle(const Colour *colour);

static inline uint32_t model_channels(ColourModel model)
{
    return model == MODEL_GREY ? 1 : model == MODEL_CMYK ? 4 : 3;
}

static inline uint32_t page_channels(const Page *page)
{
    return model_channels(page->model) + (page->alpha != ALPHA_NONE);
}

static inline size_t page_sample_size(const Page *page)
{
    return page->sample == SAMPLE_U8 ? 1 : page->sample == SAMPLE_U16 ? 2 : 4;
}
