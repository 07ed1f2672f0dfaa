/* What the item tables say of one picture in a HEIF file. */
#pragma once

#include "convert/formats/heif/items.h"
#include "convert/page.h"

/* Coded pictures side by side. One alone is a grid of one. */
typedef struct {
    const Item *const *tiles;
    uint32_t count, columns;
    uint32_t tile_width, tile_height;
    uint32_t width, height;
} Grid;

typedef struct {
    const Item *item, *alpha_item;
    Page page; /* its size, crop, orientation, alpha, colour tags and Exif */
    GBytes *exif;
    bool has_nclx, limited_range;
    uint32_t matrix;
    bool is_tiled; /* all is in grids of HEVC or AV1, as in every photo from a phone or camera */
    Grid colour, alpha;
} Photo;

/* Clear the photo whether or not this succeeds. It points into the tables, and must not move. */
bool photo_describe(Job *job, const Item *item, Photo *photo);
void photo_clear(Photo *photo);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Photo, photo_clear)

/* The two ways to decode it: tile by tile through libavcodec, and whole through libheif. */
bool photo_render_tiles(Job *job, const Photo *photo, Span content);
bool photo_render_with_libheif(Job *job, const Photo *photo, Span file);
