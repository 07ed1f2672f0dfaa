/* The pipeline for one page: plan its outputs, decode it once into a canvas, and write each. */
#include "convert/page.h"

#include "convert/render/canvas.h"
#include "convert/render/output.h"

#include <math.h>

/* A decoder's own reduction is a crude filter, so the last of the shrinking is left to ours. */
static const double reduction_headroom = 1.25;

typedef struct {
    Output outputs[MAX_OUTPUTS];
    uint32_t count;
} Plan;

static bool is_density(double dpi)
{
    return dpi >= 2 && dpi <= UINT16_MAX;
}

/* Densities a hair apart are rounding, and those far apart are rubbish. */
static double believable_aspect(double aspect)
{
    return fabs(aspect - 1) > 0.01 && aspect >= 1.0 / 8 && aspect <= 8 ? aspect : 1;
}

static void settle_density(Page *page, const ExifFacts *exif)
{
    if (!is_density(page->x_dpi) || !is_density(page->y_dpi)) {
        /* Exif's 72x72 is mostly a default, and does not outweigh a stated shape. */
        bool known = is_density(exif->x_dpi) && is_density(exif->y_dpi) &&
                     believable_aspect(page->pixel_aspect) == 1;
        page->x_dpi = known ? exif->x_dpi : 0;
        page->y_dpi = known ? exif->y_dpi : 0;
    }
    page->pixel_aspect =
        believable_aspect(page->x_dpi > 0 ? page->y_dpi / page->x_dpi : page->pixel_aspect);
}

static void defer_to(const Page *outer, Page *page)
{
    page->exif = outer->exif;
    page->orientation = outer->orientation;
    page->x_dpi = outer->x_dpi;
    page->y_dpi = outer->y_dpi;
    if (outer->colour.icc.size > 0) {
        page->colour = outer->colour;
    }
}

/* Fills in, from Exif, what the reader left open. Returns the Exif for the outputs, or NULL. */
static ExifData *settle(const Job *job, Page *page)
{
    static const ColourTags adobe_rgb = {
        .gamma = 563.0 / 256,
        .chromaticities = {0.3127, 0.3290, 0.64, 0.33, 0.21, 0.71, 0.15, 0.06}};
    if (job->outer != NULL) {
        defer_to(job->outer, page);
    }
    ExifData *exif = exif_parse(page->exif);
    ExifFacts facts = exif_facts(exif);
    if (page->orientation == 0 || page->orientation > 8) {
        page->orientation = MAX(facts.orientation, 1);
    }
    if (facts.adobe_rgb && page->model == MODEL_RGB && page->colour.gamma == 0) {
        page->colour.gamma = adobe_rgb.gamma;
        memcpy(page->colour.chromaticities, adobe_rgb.chromaticities,
               sizeof adobe_rgb.chromaticities);
    }
    settle_density(page, &facts);
    return exif;
}

static Plan plan_outputs(const Job *job, const Page *page, bool srgb)
{
    Plan plan = {0};
    for (uint32_t index = 0; index < job->recipe->output_count; index++) {
        const OutputSpec *spec = &job->recipe->outputs[index];
        if (!spec->first_page_only || job->verdict->pages == 0) {
            Layout layout = layout_for(page, spec);
            bool keeps_data = page->kept != NULL && srgb && page->orientation == 1 &&
                              layout_is_whole(&layout, page);
            plan.outputs[plan.count++] = (Output){index, spec, layout, keeps_data};
        }
    }
    return plan;
}

/* The fewest stored pixels, along either axis, that make one pixel of any output to be encoded. */
static double least_step(const Plan *plan)
{
    double step = INFINITY;
    for (const Output *output = plan->outputs; output < plan->outputs + plan->count; output++) {
        if (!output->keeps_data || output->spec->max_bytes > 0) {
            step = fmin(step, fmin(output->layout.x.step, output->layout.y.step));
        }
    }
    return step;
}

void page_needed_size(const Job *job, const Page *page, uint32_t *width, uint32_t *height)
{
    Page settled = *page;
    g_autoptr(ExifData) exif = settle(job, &settled);
    (void)exif;
    Plan plan = plan_outputs(job, &settled, false);
    double step = fmax(least_step(&plan), 1);
    *width = (uint32_t)fmax(ceil(page->width / step), 1);
    *height = (uint32_t)fmax(ceil(page->height / step), 1);
}

static bool allocate_canvas(Job *job, Page *page, const Plan *plan, Picture *picture)
{
    page->reduction = 1;
    while (page->reduction < page->most_reduction &&
           2 * page->reduction * reduction_headroom <= least_step(plan)) {
        page->reduction *= 2;
    }
    uint32_t width = (page->crop_left + page->width + page->reduction - 1) / page->reduction;
    uint32_t height = (page->crop_top + page->height + page->reduction - 1) / page->reduction;
    uint32_t quality = 0;
    for (uint32_t i = 0; i < plan->count; i++) {
        quality = MAX(quality, plan->outputs[i].spec->quality);
    }
    bool half_chroma = (page->coarse_chroma && page->reduction == 1) ||
                       !wants_full_chroma((uint64_t)width * height, quality);
    return picture_allocate(job, width, height, half_chroma, picture);
}

static bool paint_canvas(Job *job, Page *page, Canvas *canvas)
{
    if (!(page->read_blocks != NULL ? page->read_blocks : canvas_read_rows)(job, page, canvas)) {
        return false;
    }
    if (canvas->saw_transparency) {
        job_note(job, NOTE_TRANSPARENCY_ON_WHITE, 0);
    }
    if (page->pixel_aspect != 1) {
        job_note(job, NOTE_PIXELS_SQUARED, 0);
    }
    return true;
}

/* Outputs of one size are written together, so that they share their resampling. */
static bool write_outputs(Job *job, const Plan *plan, Rendering *rendering)
{
    bool written[MAX_OUTPUTS] = {false};
    for (uint32_t first = 0; first < plan->count; first++) {
        for (uint32_t i = first; i < plan->count; i++) {
            if (!written[i] &&
                layout_same_pixels(&plan->outputs[i].layout, &plan->outputs[first].layout)) {
                written[i] = true;
                if (!output_write(job, rendering, &plan->outputs[i])) {
                    return false;
                }
            }
        }
    }
    return true;
}

static bool render(Job *job, Page *page, ExifData *exif)
{
    g_auto(Colour) colour = {0};
    if (!colour_choose(job, page, &colour)) {
        return false;
    }
    Plan plan = plan_outputs(job, page, colour.route == ROUTE_NONE);
    Canvas canvas = {.page = page, .colour = &colour, .kernels = best_kernels()};
    Rendering rendering = {.job = job, .page = page, .canvas = &canvas.picture, .exif = exif};
    bool done = allocate_canvas(job, page, &plan, &canvas.picture) &&
                paint_canvas(job, page, &canvas) && write_outputs(job, &plan, &rendering);
    picture_clear(&rendering.sized);
    picture_clear(&canvas.picture);
    return done;
}

bool page_render(Job *job, Page *page)
{
    if (!job_allow_size(job, page->width, page->height) ||
        !job_allow_pages(job, job->verdict->pages + 1ULL)) {
        return false;
    }
    /* The reader's page is left as it was, so that it may be filled in again for the next. */
    Page settled = *page;
    g_autoptr(ExifData) exif = settle(job, &settled);
    if (!render(job, &settled, exif)) {
        return false;
    }
    job->verdict->pages++;
    return true;
}
