/* Sizes for full-size outputs, thumbnails and prints. */
#include "convert/render/layout.h"

#include "convert/render/picture.h"

#include <math.h>

enum { LEAST_PRINT_DPI = 150, MOST_CROP_PERCENT = 20 };
static const double mm_per_inch = 25.4;

typedef struct {
    double width, height;
} Size;

/* Pixels are made square by stretching the coarser axis, so that no detail is lost. */
static Size square_size(const Page *page)
{
    return (Size){page->width * fmax(page->pixel_aspect, 1),
                  page->height / fmin(page->pixel_aspect, 1)};
}

static uint32_t whole_pixels(double length)
{
    return (uint32_t)fmin(fmax(round(length), 1), JPEG_MAX_SIDE);
}

/* `stored` pixels of the page, drawn `drawn` long in the middle of an output that is `size` long.
 */
static Axis centred(uint32_t stored, double drawn, uint32_t size)
{
    double step = stored / drawn;
    return (Axis){.size = size, .origin = (drawn - size) / 2 * step, .step = step};
}

static Layout print_layout(const Page *page, const OutputSpec *spec)
{
    Size picture = square_size(page);
    double long_mm = fmax(spec->paper.width, spec->paper.height) + spec->bleed_mm;
    double short_mm = fmin(spec->paper.width, spec->paper.height) + spec->bleed_mm;
    double dpi = fmin(spec->dpi, JPEG_MAX_SIDE * mm_per_inch / long_mm);
    /* A square picture comes out on upright landscape paper. */
    bool transposed = turn_of(page->orientation).transpose;
    bool wide = picture.width == picture.height ? !transposed : picture.width > picture.height;
    uint32_t width = whole_pixels((wide ? long_mm : short_mm) / mm_per_inch * dpi);
    uint32_t height = whole_pixels((wide ? short_mm : long_mm) / mm_per_inch * dpi);
    /* The bleed is cut off, so a picture that is to be whole stays within it. */
    double bleed = spec->bleed_mm / mm_per_inch * dpi;
    double scale = spec->fit == FIT_FILL
                       ? fmax(width / picture.width, height / picture.height)
                       : fmin((width - bleed) / picture.width, (height - bleed) / picture.height);
    return (Layout){centred(page->width, fmax(picture.width * scale, 1), width),
                    centred(page->height, fmax(picture.height * scale, 1), height), dpi};
}

Layout layout_for(const Page *page, const OutputSpec *spec)
{
    if (is_print(spec)) {
        return print_layout(page, spec);
    }
    Size picture = square_size(page);
    double longest = spec->max > 0 ? fmin(spec->max, JPEG_MAX_SIDE) : JPEG_MAX_SIDE;
    double scale = fmin(longest / fmax(picture.width, picture.height), 1);
    uint32_t width = whole_pixels(picture.width * scale);
    uint32_t height = whole_pixels(picture.height * scale);
    return (Layout){centred(page->width, width, width), centred(page->height, height, height),
                    page->x_dpi * fmax(page->pixel_aspect, 1) * scale};
}

static Axis scaled(Axis axis, double factor)
{
    uint32_t size = whole_pixels(axis.size * factor);
    return (Axis){.size = size, .origin = axis.origin, .step = axis.step * axis.size / size};
}

Layout layout_scaled(Layout layout, double factor)
{
    return (Layout){scaled(layout.x, factor), scaled(layout.y, factor), layout.dpi * factor};
}

static bool same_axis(Axis a, Axis b)
{
    return a.size == b.size && a.origin == b.origin && a.step == b.step;
}

bool layout_same_pixels(const Layout *a, const Layout *b)
{
    return same_axis(a->x, b->x) && same_axis(a->y, b->y);
}

bool layout_is_whole(const Layout *layout, const Page *page)
{
    return layout_same_pixels(layout,
                              &(Layout){.x = {page->width, 0, 1}, .y = {page->height, 0, 1}});
}

void layout_note(Job *job, const Page *page, const OutputSpec *spec, const Layout *layout)
{
    if (!is_print(spec)) {
        Size picture = square_size(page);
        if (fmax(picture.width, picture.height) > JPEG_MAX_SIDE &&
            (spec->max == 0 || spec->max > JPEG_MAX_SIDE)) {
            job_note(job, NOTE_SCALED_TO_JPEG_LIMIT, 0);
        }
        return;
    }
    long real_dpi = lround(layout->dpi * fmin(layout->x.step, layout->y.step));
    if (real_dpi < LEAST_PRINT_DPI) {
        job_note(job, NOTE_PRINT_LOW_DPI, (uint32_t)MAX(real_dpi, 1));
    }
    double shown = fmin(layout->x.size * layout->x.step / page->width, 1) *
                   fmin(layout->y.size * layout->y.step / page->height, 1);
    long lost = lround(100 * (1 - shown));
    if (lost > MOST_CROP_PERCENT) {
        job_note(job, NOTE_PRINT_CROPPED, (uint32_t)lost);
    }
}
