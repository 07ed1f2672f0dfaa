/* What the parts of the camera RAW reader share. */
#pragma once

#include "convert/formats/tiff/survey.h"

#include <libraw/libraw.h>

/* The maker's name for this kind of file, such as "CR3", or NULL if it is no camera RAW. */
const char *raw_identify(Span head, const TiffSurvey *survey);

typedef struct {
    uint64_t width, height;
} RawSize;

/* The largest picture that the container describes, for a camera that LibRaw does not know. */
RawSize raw_stated_size(Span file, const TiffSurvey *survey);

/* Refuses a loaded file that lacks some of the data that its container lists. */
bool raw_check_end(Job *job, const Source *source, const TiffSurvey *survey);

typedef struct {
    Span jpeg;
    uint32_t width, height;
} RawPreview;

/* The largest whole JPEG in the file, outside the sensor's data; all zero if there is none. */
RawPreview raw_find_preview(Span file, const TiffSurvey *survey);

/* Renders the sensor's data of a file that LibRaw has opened. */
bool raw_develop(Job *job, Source *source, libraw_data_t *raw, const Facts *facts);

/* Refuses the job for one of LibRaw's error codes. */
bool raw_refuse(Job *job, const Source *source, int error);
