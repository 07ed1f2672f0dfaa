/* What a container says about its picture, put into the form that the pipeline reads: Exif. */
#pragma once

#include "convert/cursor.h"

#include <glib.h>

typedef enum { FACT_MAKE, FACT_MODEL, FACT_ARTIST, FACT_COPYRIGHT, FACT_DATE, FACT_COUNT } Fact;

/* Whatever is empty or zero is left out. */
typedef struct {
    char text[FACT_COUNT][256];
    uint8_t orientation;
    bool is_adobe_rgb;
} Facts;

/* The fact that a TIFF tag holds, or FACT_COUNT. */
Fact fact_of_tag(uint16_t tag);

/* An Exif block, from its TIFF header on. */
GBytes *facts_to_exif(const Facts *facts);
