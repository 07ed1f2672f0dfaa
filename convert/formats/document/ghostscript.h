/* Runs Ghostscript, and renders the pages that it draws as they come down a pipe. */
#pragma once

#include "convert/formats/shared/scratch.h"

#define POINTS_PER_INCH 72.0

typedef struct {
    double dpi;
    const char *cmyk_profile; /* a path */
    const char *const *words; /* Ghostscript's last arguments, which name the file */
    uint32_t pages;           /* how many must come; 0 for any number but none */
    Cause cause_of_undefined; /* if the file uses a procedure that it does not hold; may be 0 */
} Drawing;

bool ghostscript_draw(Job *job, const Drawing *drawing);

/* A file with `own` if that is a CMYK profile, else with the job's. NULL once the verdict is set.
 */
ScratchFile *ghostscript_cmyk_profile(Job *job, Span own);

/* PostScript to run before `program`, defining the Japanese fonts that it lacks. */
char *postscript_stand_in_fonts(Job *job, Span program);

const char *ghostscript_missing_package(void);
