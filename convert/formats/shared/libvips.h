/* Reads a picture with one of libvips's loaders. */
#pragma once

#include "convert/page.h"
#include "convert/source.h"

#include <vips/vips.h>

typedef struct {
    const Source *source;
    VipsImage *image;
    Page page; /* has the size, channels and samples; a reader adds whatever else it knows */
} LibvipsPicture;

/*
 * Reads the header with the loader named, such as "radload_source". It must give grey or RGB with
 * no alpha. Clear the picture whether or not this succeeds.
 */
bool libvips_open(Job *job, Source *source, const char *loader, LibvipsPicture *picture);

/* A number from the loader's metadata; 0 if there is none. */
double libvips_number(const LibvipsPicture *picture, const char *name);

bool libvips_render(Job *job, const LibvipsPicture *picture);

void libvips_clear(LibvipsPicture *picture);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LibvipsPicture, libvips_clear)

const char *libvips_missing_package(void);
