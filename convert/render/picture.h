/* A whole picture in memory as JPEG wants it: sRGB, in planes of Y, Cb and Cr. */
#pragma once

#include "convert/job.h"

#include <glib.h>

/* Each row may be read and written for PLANE_SLACK bytes past its width. */
enum { PLANE_SLACK = 32 };

typedef struct {
    uint8_t *data;
    size_t stride;
    uint32_t width, height;
} Plane;

typedef struct {
    Plane planes[3];
    bool half_chroma; /* 4:2:0, else 4:4:4 */
    Job *owners[3];   /* NULL for a plane that is only a view of another picture's */
} Picture;

bool picture_allocate(Job *job, uint32_t width, uint32_t height, bool half_chroma,
                      Picture *picture);
bool picture_add_plane(Job *job, Picture *picture, int index, uint32_t width, uint32_t height);
void picture_clear(Picture *picture);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Picture, picture_clear)

size_t plane_stride(uint32_t width);

static inline uint8_t *plane_row(const Plane *plane, size_t y)
{
    return plane->data + y * plane->stride;
}

/* How stored pixels become upright: the flips, along the stored axes, and then the swap of axes. */
typedef struct {
    bool flip_x, flip_y, transpose;
} Turn;

/* For an Exif orientation, 1 to 8. */
Turn turn_of(uint8_t orientation);
uint8_t orientation_of(Turn turn);

/* Copies upright rows, from `first` on, into all of `strip`, repeating the last row and column. */
void plane_copy_turned(const Plane *plane, Turn turn, uint32_t first, const Plane *strip);
