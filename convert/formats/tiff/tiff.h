/* What the parts of the TIFF reader share. */
#pragma once

#include "convert/formats/tiff/survey.h"
#include "convert/page.h"

#include <tiffio.h>

/* libtiff on a Source, with what it has complained of since the page began. */
typedef struct {
    Job *job;
    const Source *source;
    TIFF *tiff;
    uint64_t position;
    uint32_t complaints;
    uint64_t first_bad_line; /* in its strip, as the first complaint gave it; else 0 */
    bool is_unsupported;
    bool is_blank_at_end; /* the page's data runs into zeros that end the file */
    char message[160];
} TiffFile;

bool tiff_file_open(TiffFile *file);

/* Refuses the job with libtiff's last word. */
bool tiff_file_refuse(const TiffFile *file);

/* How the current directory stores its samples, and the page that they make. */
typedef struct {
    Page page;
    uint16_t photometric, compression, format, bits;
    uint16_t samples;      /* in each pixel */
    uint16_t alpha_sample; /* which of them, if the page has alpha */
    bool is_planar;
    bool needs_rgba; /* only libtiff's slower, 8-bit RGBA interface reads it */
    uint16_t *palette[3];
    unsigned palette_shift;
} TiffLayout;

bool tiff_read_layout(const TiffFile *file, TiffLayout *layout);

/* Turns `count` stored pixels into the page's: all channels, or if planar just those of `plane`. */
void tiff_unpack(const TiffLayout *layout, uint16_t plane, const uint8_t *stored, uint8_t *pixels,
                 size_t count);

/* Decodes the current directory, a strip or a row of tiles at a time. */
bool tiff_render(TiffFile *file, const TiffLayout *layout);
