/* What the parts of the Photoshop reader share. */
#pragma once

#include "convert/formats/shared/window.h"
#include "convert/page.h"

typedef enum {
    PSD_BITMAP = 0,
    PSD_GREY = 1,
    PSD_INDEXED = 2,
    PSD_RGB = 3,
    PSD_CMYK = 4,
    PSD_MULTICHANNEL = 7,
    PSD_DUOTONE = 8,
    PSD_LAB = 9,
} PsdMode;

enum { PSD_PALETTE_SIZE = 768, PSD_MAX_PLANES = 5 };

typedef struct {
    Page page;     /* its profile and Exif lie in `resources` */
    bool is_large; /* PSB, whose lengths are twice as wide */
    uint32_t mode, depth, channels;
    uint8_t palette[PSD_PALETTE_SIZE]; /* all reds, then greens, then blues */
    uint32_t clear_index;              /* 256 or more if there is none */
    bool has_layers, has_transparency, has_spot_inks, lacks_merged;
    bool is_from_photoshop; /* or as careful: it has the version, or names for its channels */
    uint64_t merged_offset;
    Window resources;
} PsdHeader;

/* Reads everything before the merged picture. Clear `resources` afterwards, whatever the result. */
bool psd_read_header(Job *job, const Source *source, PsdHeader *header);

/* The merged picture's channels, each stored whole, one after another. */
typedef struct {
    const PsdHeader *header;
    size_t row_size;
    uint64_t start;
    uint64_t
        *row_offsets; /* of packed rows, and the end of the last; NULL if they are not packed */
    Window windows[PSD_MAX_PLANES];
    uint8_t *unpacked; /* a row for each plane */
} PsdPlanes;

/* Opens the first `count` channels. */
bool psd_planes_open(Job *job, const Source *source, const PsdHeader *header, uint32_t count,
                     PsdPlanes *planes);

/* Big-endian samples, valid until the next call for that plane; NULL once the verdict is set. */
const uint8_t *psd_planes_row(Job *job, PsdPlanes *planes, uint32_t plane, uint32_t y);

void psd_planes_clear(PsdPlanes *planes);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PsdPlanes, psd_planes_clear)
