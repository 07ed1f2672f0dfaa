/*
 * libjpeg, held to a stricter account than its own: it fills in whatever is missing with grey or
 * noise and merely warns, where we must refuse.
 */
#pragma once

#include "convert/render/writer.h"
#include "convert/source.h"

#include <setjmp.h>

typedef struct {
    struct jpeg_decompress_struct jpeg; /* first, so that libjpeg's pointer is one to the whole */
    struct jpeg_error_mgr errors;
    jmp_buf escape; /* set before any call to libjpeg; jumped to once the job is refused */
    Job *job;
    Span bytes; /* the file without its tail of zeros */
    size_t zero_tail;
    bool ran_out; /* libjpeg has asked for more than there is */
    const uint8_t *scan_start, *checked_to;
    GSList *coefficients; /* of each component, where there are several scans */
    KeptJpeg kept;
} JpegDecoder;

/* Close the decoder whether or not this succeeds. The source is loaded. */
bool decoder_read_header(JpegDecoder *decoder, Job *job, const Source *source);
void decoder_close(JpegDecoder *decoder);

/* Call after the last row: makes sure that all of the picture was there, and sets `kept`. */
bool decoder_finish(JpegDecoder *decoder);

/* Fills in the page's profile, Exif and density. Returns memory to free after the page. */
uint8_t *markers_describe(const JpegDecoder *decoder, Page *page);

/* If the loaded source gives its height at its end: a copy that libjpeg can read, for free(). */
uint8_t *height_moved_to_header(Job *job, const Source *source);

/* Notes a gain map or further views. Call after decoder_finish(). */
void markers_note_extras(const JpegDecoder *decoder);
