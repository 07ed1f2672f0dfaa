/* Reads what the pipeline needs from a source's Exif, and makes the Exif of an output. */
#pragma once

#include "convert/cursor.h"

#include <glib.h>
#include <libexif/exif-data.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ExifData, exif_data_unref)

typedef struct {
    uint8_t orientation; /* 0 if it gives none, as for the densities */
    double x_dpi, y_dpi;
    bool adobe_rgb;
} ExifFacts;

/* From the TIFF header on. NULL if there are no bytes; both functions below take that too. */
ExifData *exif_parse(Span tiff);
ExifFacts exif_facts(ExifData *exif);

/* An APP1 payload with only the dates, camera, exposure and credits of `source`, and the output's
 * own size and density. NULL if the source has none of those. */
GBytes *exif_for_output(ExifData *source, uint32_t width, uint32_t height, uint16_t dpi);
