/* Numbers with units, as people type them: "30s", "30 S", "１．５ＧＢ". */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    const char *names; /* in lower case, between spaces; "-" where the unit may be left out */
    double factor;
} Unit;

typedef struct {
    const char *wanted; /* for errors: "a time, such as 30s" */
    bool whole;
    Unit units[9];
} Measure;

extern const Measure MEASURE_COUNT, MEASURE_PIXELS, MEASURE_DPI, MEASURE_MEGAPIXELS;
extern const Measure MEASURE_TIME, MEASURE_BYTES, MEASURE_LENGTH;

/* Gives microseconds, bytes, millimetres or pixels. */
bool quantity_parse(const Measure *measure, const char *text, double *value);

/* One spelling for text that differs only in case, Unicode form or width. */
char *text_fold(const char *text);
