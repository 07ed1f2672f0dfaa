/* What the parts of the PDF reader share. qpdf inspects the file; Ghostscript draws it. */
#pragma once

#include "convert/source.h"

#include <glib.h>
#include <qpdf/qpdf-c.h>

/* In the order in which a PDF writes its six numbers. */
typedef struct {
    double xx, yx, xy, yy, x0, y0;
} PdfMatrix;

/* What a page's content paints. Lengths are in points on the page as it is shown, y downward. */
typedef struct {
    double width, height;
    bool has_drawing, has_text; /* that show: neither invisible nor under a full-page picture */
    bool has_text_in_form, has_layers, has_broken_picture;
    bool has_inks, has_untagged_inks;
    bool has_effects;    /* clipping, blending or annotations, which only Ghostscript applies */
    double picture_area; /* of all pictures together */
    double dpi;          /* that the finest picture needs; 0 if there is none */
    qpdf_oh cover;       /* an opaque picture that fits the page exactly and is on top, or 0 */
    PdfMatrix cover_matrix;
} PdfMarks;

PdfMarks pdf_page_marks(const Job *job, qpdf_data pdf, qpdf_oh page);

/* The density of a picture's rows and columns, placed by this matrix. */
void pdf_picture_dpi(qpdf_data pdf, qpdf_oh picture, const PdfMatrix *m, double *across,
                     double *down);

/* 1, 3 or 4 for grey, RGB or CMYK, with or without a profile; else 0. */
int pdf_picture_colours(qpdf_data pdf, qpdf_oh picture);

/* Whether it is a JPEG that stops early, which Ghostscript would finish in grey. */
bool pdf_picture_is_broken(const Job *job, qpdf_data pdf, qpdf_oh picture);

/* Whether the page's cover is a JPEG that can stand for the page as it is. */
bool pdf_cover_is_jpeg(const Job *job, qpdf_data pdf, const PdfMarks *marks);
bool pdf_render_cover(Job *job, qpdf_data pdf, const PdfMarks *marks);

/* Refuses a file in which a block was overwritten with zeros. Ghostscript would draw it anyway. */
bool pdf_check_for_holes(Job *job, const Source *source, qpdf_data pdf);

/* The value of a key in a dictionary or a stream; a null object if there is none. */
qpdf_oh pdf_get(qpdf_data pdf, qpdf_oh object, const char *key);

bool pdf_has(qpdf_data pdf, qpdf_oh object, const char *key);

/* The key's value, or the first item if that is an array, is this name. */
bool pdf_names(qpdf_data pdf, qpdf_oh object, const char *key, const char *name);

/* Fills `numbers` if the object is an array of just so many. */
bool pdf_numbers(qpdf_data pdf, qpdf_oh array, double *numbers, int count);

/* A stream's bytes, as stored or decoded; empty if they cannot be had. */
GBytes *pdf_stream(qpdf_data pdf, qpdf_oh stream, bool decoded);
GBytes *pdf_content(qpdf_data pdf, qpdf_oh page);
