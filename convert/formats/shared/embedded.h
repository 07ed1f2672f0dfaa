/* A picture inside another file, such as a RAW's preview, a PDF's scan or a web page's photo. */
#pragma once

#include "convert/page.h"
#include "convert/source.h"

/* Whether these bytes begin a picture in a format of plain pixels. */
bool embedded_is_picture(const Job *job, Span bytes);

/* The pixels that its header claims, or 0. This and the next leave the job's verdict alone. */
uint64_t embedded_pixels(const Job *job, Span bytes);

/* Refuses a large file by the size that its opening claims, before a reader loads all of it. */
bool embedded_check_opening(Job *job, const Source *source);

bool embedded_is_whole(const Job *job, Span bytes);

/* `outer` may be NULL; see Job for what it overrides. */
bool embedded_render(Job *job, Span bytes, const Page *outer);
