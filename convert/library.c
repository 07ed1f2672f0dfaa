/* Opens a library of the version whose headers were compiled in, and looks up its functions. */
#include "convert/library.h"

#include <dlfcn.h>
#include <errno.h>
#include <glib.h>
#include <jxl/version.h>
#include <libavcodec/version.h>
#include <sys/mman.h>

#define AVCODEC_VERSION G_STRINGIFY(LIBAVCODEC_VERSION_MAJOR)
#define JXL_VERSION G_STRINGIFY(JPEGXL_MAJOR_VERSION) "." G_STRINGIFY(JPEGXL_MINOR_VERSION)

static const struct {
    const char *file, *package;
} libraries[LIBRARY_COUNT] = {
    [LIBRARY_AVCODEC] = {"libavcodec.so." AVCODEC_VERSION, "libavcodec" AVCODEC_VERSION},
    [LIBRARY_HEIF] = {"libheif.so.1", "libheif1"},
    [LIBRARY_JXL] = {"libjxl.so." JXL_VERSION, "libjxl" JXL_VERSION},
    [LIBRARY_RSVG] = {"librsvg-2.so.2", "librsvg2-2"},
    [LIBRARY_VIPS] = {"libvips.so.42", "libvips42"},
};

static void *handles[LIBRARY_COUNT];

/* A flag for each, shared with the parent. A child that lies here can only make it load them. */
static uint8_t *needed;

static void *open_library(Library library)
{
    if (handles[library] == NULL) {
        handles[library] = dlopen(libraries[library].file, RTLD_LAZY);
    }
    return handles[library];
}

bool library_load(Job *job, const Imports *imports)
{
    void *handle = open_library(imports->library);
    for (size_t i = 0; imports->names[i] != NULL; i++) {
        if (handle == NULL || (imports->pointers[i] = dlsym(handle, imports->names[i])) == NULL) {
            g_autofree char *doing = g_strconcat("reading it needs the package ",
                                                 libraries[imports->library].package, NULL);
            return job_fault(job, ENOPKG, doing);
        }
    }
    if (needed != NULL) {
        needed[imports->library] = true;
    }
    return true;
}

const char *library_missing_package(Library library)
{
    return open_library(library) != NULL ? NULL : libraries[library].package;
}

void library_warm_up(void)
{
    if (needed == NULL) {
        void *page =
            mmap(NULL, LIBRARY_COUNT, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
        needed = page != MAP_FAILED ? page : NULL;
    }
    for (Library library = 0; needed != NULL && library < LIBRARY_COUNT; library++) {
        if (needed[library]) {
            open_library(library);
        }
    }
}
