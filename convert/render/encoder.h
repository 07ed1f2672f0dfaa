/*
 * Drives libjpeg's raw interface, which takes planes as they are. A picture is coded in bands that
 * join at restart markers, so threads can share the bands and still give the same bytes.
 */
#pragma once

#include "convert/render/picture.h"
#include "convert/render/sink.h"

#include <stdio.h>

#include <jpeglib.h>

typedef struct {
    struct jpeg_compress_struct jpeg;
    struct jpeg_error_mgr errors;
    uint8_t *bytes; /* of the stream last started */
    unsigned long size;
} Encoder;

void encoder_open(Encoder *encoder);
void encoder_close(Encoder *encoder);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Encoder, encoder_close)

/* Starts a stream in memory, after which markers may be added. */
void encoder_start(Encoder *encoder);

/* All that the stream has before its scan. */
Span encoder_headers(Encoder *encoder);

typedef struct {
    const Picture *picture;
    Turn turn;
    uint32_t quality;
} Frame;

void encoder_describe(Encoder *encoder, const Frame *frame);

/* What follows the frame's headers, up to and with the end marker. */
void encoder_write_scan(const Job *job, const Frame *frame, Sink *sink);
