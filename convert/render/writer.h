/* Writes plain JPEGs: baseline, YCbCr and one scan, with JFIF first, Exif and an sRGB profile. */
#pragma once

#include "convert/page.h"
#include "convert/render/encoder.h"

/* A source's own compressed data. The frame gives its size and tables. */
struct KeptJpeg {
    struct jpeg_decompress_struct *frame;
    Span scan;
};

typedef struct {
    uint16_t dpi; /* 0 if unknown */
    GBytes *exif; /* or NULL */
} Metadata;

void write_picture(const Job *job, const Frame *frame, const Metadata *metadata, Sink *sink);

/* Whether a frame whose header has just been read is in the form of a plain JPEG. */
bool can_keep(const struct jpeg_decompress_struct *frame);
void write_kept(const KeptJpeg *kept, const Metadata *metadata, Sink *sink);
