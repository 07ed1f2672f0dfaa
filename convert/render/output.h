/* Makes each output of a page from its canvas. */
#pragma once

#include "convert/render/exif.h"
#include "convert/render/layout.h"
#include "convert/render/picture.h"

typedef struct {
    uint32_t index; /* in the recipe */
    const OutputSpec *spec;
    Layout layout;
    bool keeps_data; /* the page's own compressed data will do */
} Output;

typedef struct {
    const Job *job;
    const Page *page;
    const Picture *canvas;
    ExifData *exif;
    /* The last size made, which the next output shares if it can. */
    Picture sized;
    Layout sized_layout;
} Rendering;

/* Colour is kept at full resolution where it costs little, or where quality is asked for. */
bool wants_full_chroma(uint64_t pixels, uint32_t quality);

bool output_write(Job *job, Rendering *rendering, const Output *planned);
