/*
 * Reads a picture with one of libvips's loaders, a row at a time on the job's own thread.
 *
 * The job that needs libvips loads it. Linked in, it and the libraries behind it would make every
 * run start half as slowly again, and would sit in the watcher and in each warm process.
 */
#include "convert/formats/shared/libvips.h"
#include "convert/formats/shared/ending.h"
#include "convert/formats/shared/rows.h"
#include "convert/formats/shared/text.h"

#include <dlfcn.h>
#include <errno.h>

#define PACKAGE "libvips42"

// clang-format off
#define FUNCTIONS(X) \
    X(init) X(cache_set_max) X(call) X(error_buffer) X(source_new_from_memory) \
    X(image_get_double) X(region_new) X(region_prepare)
// clang-format on

#define AS_MEMBER(name) typeof(vips_##name) *(name);
#define AS_LOOK_UP(name) vips.name = dlsym(library, "vips_" #name);

enum { LIBRARY_ROWS = 64 /* that a loader may hold at once */ };

static struct {
    FUNCTIONS(AS_MEMBER)
} vips;

typedef struct {
    const LibvipsPicture *picture;
    VipsRegion *region;
} Reading;

static void *open_library(void)
{
    return dlopen("libvips.so.42", RTLD_LAZY);
}

const char *libvips_missing_package(void)
{
    return open_library() ? NULL : PACKAGE;
}

static bool start(Job *job)
{
    void *library = open_library();
    if (!library) {
        return job_fault(job, ENOPKG, "reading it needs the package " PACKAGE);
    }
    FUNCTIONS(AS_LOOK_UP)
    /* Where it finds no modules, it cannot load ImageMagick. */
    g_setenv("VIPSHOME", "/nonexistent", TRUE);
    if (vips.init("plainjpg") != 0) {
        return job_fault(job, ELIBBAD, "starting libvips");
    }
    vips.cache_set_max(0);
    return true;
}

static bool refuse(Job *job, const Source *source)
{
    const char *errors = vips.error_buffer();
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
    return vips.call("rad2float", packed, image, NULL) == 0;
}

bool libvips_open(Job *job, Source *source, const char *loader, LibvipsPicture *picture)
{
    *picture = (LibvipsPicture){.source = source};
    /* Given a descriptor, it would map the file, and would move the offset that others share. */
    if (!start(job) || !source_load(job, source)) {
        return false;
    }
    g_autoptr(GObject) bytes =
        (GObject *)vips.source_new_from_memory(source->whole.data, source->whole.size);
    if (vips.call(loader, bytes, &picture->image, "access", VIPS_ACCESS_SEQUENTIAL, "fail_on",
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
    vips.image_get_double(picture->image, name, &number);
    return number;
}

static bool make_row(Job *job, void *state, uint32_t y, uint8_t *row)
{
    const Reading *reading = state;
    const Page *page = &reading->picture->page;
    VipsRect line = {.top = (int)y, .width = (int)page->width, .height = 1};
    if (vips.region_prepare(reading->region, &line) != 0) {
        return refuse(job, reading->picture->source);
    }
    memcpy(row, reading->region->data, rows_size(page));
    return true;
}

bool libvips_render(Job *job, const LibvipsPicture *picture)
{
    g_autoptr(GObject) region = (GObject *)vips.region_new(picture->image);
    return rows_render(job, picture->page, make_row, &(Reading){picture, (VipsRegion *)region});
}

void libvips_clear(LibvipsPicture *picture)
{
    g_clear_object(&picture->image);
}
