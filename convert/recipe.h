/* What to make of one file. Flat data, so that it crosses to the converter process as it is. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    MAX_CONFIGURED_OUTPUTS = 16,
    MAX_OUTPUTS = MAX_CONFIGURED_OUTPUTS + 1, /* and the thumbnail for reports */
    JPEG_MAX_SIDE = 65500,
};

typedef enum { FIT_FILL, FIT_PAD } Fit;
typedef enum { RAW_PREFER_PREVIEW, RAW_DEVELOP } RawMode;

/* In millimetres, either way round: the paper turns to match the picture. */
typedef struct {
    double width, height;
} Paper;

typedef struct {
    uint32_t quality;
    uint32_t max; /* the longest side in pixels; 0 for full size */
    Paper paper;  /* zero unless this is a print */
    Fit fit;
    uint32_t dpi; /* of a print */
    double bleed_mm;
    uint64_t max_bytes; /* 0 for any size */
    bool exif;
    bool first_page_only;
} OutputSpec;

typedef struct {
    uint64_t file_size; /* also bounds what a zip unpacks to */
    uint64_t pixels;    /* of each page */
    uint32_t pages;     /* also bounds a zip's members */
    int64_t time_us;    /* CPU time for each page */
    uint64_t memory;
} Limits;

typedef struct {
    Limits limits;
    uint32_t dpi; /* for drawing PDF, AI, EPS and SVG */
    RawMode raw;
    uint32_t postpone;     /* Traits: a format with any of these is only identified */
    uint32_t output_count; /* 0 identifies the file and no more */
    OutputSpec outputs[MAX_OUTPUTS];
} Recipe;
