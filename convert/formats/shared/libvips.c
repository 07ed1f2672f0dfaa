/* Reads a picture with one of libvips's loaders, a row at a time on the job's own thread. */
#include "convert/formats/shared/libvips.h"
#include "convert/formats/shared/ending.h"
#include "convert/formats/shared/rows.h"
#include "convert/formats/shared/text.h"
#include "convert/library.h"

#include <errno.h>

// clang-format off
#define FUNCTIONS(X) \
    X(vips_cache_set_max) X(vips_call) X(vips_error_buffer) X(vips_image_get_double) \
    X(vips_init) X(vips_region_new) X(vips_region_prepare) X(vips_source_new_from_memory)
// clang-format on
IMPORT(LIBRARY_VIPS, FUNCTIONS);

enum { LIBRARY_ROWS = 64 /* that a loader may hold at once */ };

typedef struct {
    const LibvipsPicture *picture;
    VipsRegion *region;
} Reading;

const char *libvips_missing_package(void)
{
    return library_missing_package(LIBRARY_VIPS);
}

static bool start(Job *job)
{
    if (!library_load(job, &imports)) {
        return false;
    }
    /* Where it finds no modules, it cannot load ImageMagick. */
    g_setenv("VIPSHOME", "/nonexistent", TRUE);
    if (lib.vips_init("plainjpg") != 0) {
        return job_fault(job, ELIBBAD, "starting libvips");
    }
    lib.vips_cache_set_max(0);
    return true;
}

static bool refuse(Job *job, const Source *source)
{
    const char *errors = lib.vips_error_buffer();
    g_autofree char *first = g_strndup(errors, strcspn(errors, "\n"));
    return text_matches(span_of_string(errors), "end of file|too short|too small")
               ? job_refuse(job, CAUSE_CUT_SHORT, "%s", first)
               : ending_refuse_undecodable(job, source, first);
}

/* Radiance's pixels come packed in four bytes. */
static bool unpack(VipsImage **image)
{
    if ((*image)->Coding != VIPS_CODING_RAD) {
        return true;
    }
    g_autoptr(GObject) packed = g_steal_pointer((GObject **)image);
    return lib.vips_call("rad2float", packed, image, NULL) == 0;
}

bool libvips_open(Job *job, Source *source, const char *loader, LibvipsPicture *picture)
{
    *picture = (LibvipsPicture){.source = source};
    /* Given a descriptor, it would map the file, and would move the offset that others share. */
    if (!start(job) || !source_load(job, source)) {
        return false;
    }
    g_autoptr(GObject) bytes =
        (GObject *)lib.vips_source_new_from_memory(source->whole.data, source->whole.size);
    if (lib.vips_call(loader, bytes, &picture->image, "access", VIPS_ACCESS_SEQUENTIAL, "fail_on",
                      VIPS_FAIL_ON_WARNING, NULL) != 0 ||
        !unpack(&picture->image)) {
        return refuse(job, source);
    }
    const VipsImage *image = picture->image;
    Page *page = &picture->page;
    page->width = (uint32_t)image->Xsize;
    page->height = (uint32_t)image->Ysize;
    page->model = image->Bands == 1 ? MODEL_GREY : MODEL_RGB;
    page->sample = image->BandFmt == VIPS_FORMAT_FLOAT    ? SAMPLE_F32
                   : image->BandFmt == VIPS_FORMAT_USHORT ? SAMPLE_U16
                                                          : SAMPLE_U8;
    return job_allow_size(job, page->width, page->height) &&
           job_reserve(job, (uint64_t)rows_size(page) * LIBRARY_ROWS);
}

double libvips_number(const LibvipsPicture *picture, const char *name)
{
    double number = 0;
    lib.vips_image_get_double(picture->image, name, &number);
    return number;
}

static bool make_row(Job *job, void *state, uint32_t y, uint8_t *row)
{
    const Reading *reading = state;
    const Page *page = &reading->picture->page;
    VipsRect line = {.top = (int)y, .width = (int)page->width, .height = 1};
    if (lib.vips_region_prepare(reading->region, &line) != 0) {
        return refuse(job, reading->picture->source);
    }
    memcpy(row, reading->region->data, rows_size(page));
    return true;
}

bool libvips_render(Job *job, const LibvipsPicture *picture)
{
    g_autoptr(GObject) region = (GObject *)lib.vips_region_new(picture->image);
    return rows_render(job, picture->page, make_row, &(Reading){picture, (VipsRegion *)region});
}

void libvips_clear(LibvipsPicture *picture)
{
    g_clear_object(&picture->image);
}
