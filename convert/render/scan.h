/*
 * Codes a picture as a baseline scan, in a little over half of libjpeg's time. Each row of blocks
 * ends in a restart marker, so threads can share the rows and still give the same bytes.
 */
#pragma once

#include "convert/render/picture.h"
#include "convert/render/sink.h"

#include <stdio.h>

#include <jpeglib.h>

/* `frame` has the upright size and the tables, and restarts at each row. Ends with EOI. */
void scan_write(const Job *job, const struct jpeg_compress_struct *frame, const Picture *picture,
                Turn turn, Sink *sink);
