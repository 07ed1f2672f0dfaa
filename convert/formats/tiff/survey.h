/*
 * A look at all of a TIFF's directories before any is decoded. It tells camera RAW from TIFF, and
 * notices missing pages and values, over which libtiff passes in silence.
 */
#pragma once

#include "convert/formats/shared/facts.h"
#include "convert/source.h"

typedef struct {
    uint64_t offset;
    uint64_t width, height;
    uint64_t data_start, data_end; /* the span of its strips or tiles */
    uint64_t compression;
    bool is_child;   /* hangs from another directory, and is not in the chain of pages */
    bool is_reduced; /* a thumbnail, a mask or a level of a pyramid */
    bool is_sensor;  /* holds a camera's raw data */
} TiffDirectory;

typedef struct {
    GArray *directories; /* of TiffDirectory */
    Facts facts;
    bool is_dng;
    Cause flaw; /* of the structure; CAUSE_NONE if it is whole */
} TiffSurvey;

bool tiff_has_signature(Span head);

/* Sets no verdict. A source that is not a TIFF has no directories. */
TiffSurvey tiff_survey(Job *job, const Source *source);

/* Refuses the job if the survey found a flaw. */
bool tiff_survey_check(Job *job, const TiffSurvey *survey);

void tiff_survey_clear(TiffSurvey *survey);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TiffSurvey, tiff_survey_clear)

static inline const TiffDirectory *tiff_directory(const TiffSurvey *survey, size_t index)
{
    return &g_array_index(survey->directories, TiffDirectory, index);
}
