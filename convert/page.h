/*
 * One picture as a reader hands it over: its samples as stored, and what they mean. The pipeline
 * does the rest for every format: colour, transparency, orientation, size, and each output.
 */
#pragma once

#include "convert/cursor.h"
#include "convert/job.h"

/* CMYK counts ink, so 0 is bare paper. Lab has ICC v4's encoding, with a and b offset to be
 * unsigned, and is U8 or U16. */
typedef enum { MODEL_GREY, MODEL_RGB, MODEL_CMYK, MODEL_LAB } ColourModel;

/* In the machine's byte order. F32 has white at 1.0, and is linear light unless a profile or CICP
 * says otherwise. */
typedef enum { SAMPLE_U8, SAMPLE_U16, SAMPLE_F32 } SampleType;

/* One more sample after the colour's. */
typedef enum { ALPHA_NONE, ALPHA_STRAIGHT, ALPHA_PREMULTIPLIED } Alpha;

/* What the file says of its colours, strongest first. All zero means sRGB. */
typedef struct {
    Span icc;
    uint8_t cicp_primaries, cicp_transfer; /* ITU-T H.273 code points */
    double gamma;                          /* the decoding exponent, such as 2.2 */
    double chromaticities[8];              /* x and y of white, red, green and blue */
    bool highlights;                       /* F32 samples over 1.0 are rolled off, not clipped */
} ColourTags;

/* What comes before Exif's TIFF header in a JPEG, and in what libexif reads and writes. */
#define EXIF_MARK SPAN_OF("Exif\0\0")

typedef struct Canvas Canvas;
typedef struct KeptJpeg KeptJpeg;
typedef struct Page Page;
struct Page {
    uint32_t width, height;
    ColourModel model;
    SampleType sample;
    Alpha alpha;
    ColourTags colour;
    Span exif;           /* from its TIFF header on: gives what the fields here leave at zero */
    uint8_t orientation; /* as Exif counts, 1 to 8 */
    double x_dpi, y_dpi; /* if they differ, the pixels are not square */
    double pixel_aspect; /* a pixel's width over its height, where the file gives no density */

    /* Writes the next `count` rows, interleaved. Called from the top down, for each row once. */
    bool (*read_rows)(Job *job, Page *page, uint8_t *rows, size_t stride, uint32_t count);
    void *reader;

    /* In place of read_rows, for a decoder that gives planes: calls canvas_put() for each part. */
    bool (*read_blocks)(Job *job, Page *page, Canvas *canvas);
    bool coarse_chroma;           /* they are 4:2:0 */
    uint32_t crop_left, crop_top; /* stored columns and rows before the picture's own */
    uint32_t most_reduction;      /* the decoder can divide each side by powers of 2 up to this */
    uint32_t reduction;           /* the one that page_render() asks of it */
    const KeptJpeg *kept;         /* compressed data that an unchanged output may reuse */
};

/* Makes every output of the job's next page. It reads all rows, even those that are cropped. */
bool page_render(Job *job, Page *page);

/* The size, in stored pixels before any turning, that the largest output needs of this page: a
 * reader that can decode small may do so down to this, scaling the density to match. */
void page_needed_size(const Job *job, const Page *page, uint32_t *width, uint32_t *height);
