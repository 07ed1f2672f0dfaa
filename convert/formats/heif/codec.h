/* Decodes one HEVC or AV1 tile at a time through libavcodec, and never hides a damaged one. */
#pragma once

#include "convert/formats/heif/items.h"
#include "convert/render/canvas.h"

#include <libavcodec/avcodec.h>

/* One thread's decoder. Start from zeros, with `threads` and `most_pixels` set. */
typedef struct {
    uint32_t threads;
    uint64_t most_pixels;
    AVFrame *frame; /* the tile last decoded */
    AVCodecContext *context;
    Span configuration;
} Codec;

/* Comes before all that follow. */
bool codec_load(Job *job);
bool codec_is_available(const Item *tile);

/* NULL on success, else what is wrong with the tile. */
const char *codec_decode(Codec *codec, const Item *tile);
void codec_clear(Codec *codec);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Codec, codec_clear)

/* A decoded frame's planes and their form, with no place or size yet. */
Block codec_block(const AVFrame *frame);
