/*
 * The pictures on a PDF's pages. A page that is one JPEG, as most colour scans are, goes to the
 * JPEG reader and is not drawn.
 */
#include "convert/formats/document/ghostscript.h"
#include "convert/formats/document/pdf.h"
#include "convert/formats/shared/embedded.h"
#include "convert/formats/shared/text.h"

#include <math.h>

enum { JPEG_PADDING = 64 };

static double number_at(qpdf_data pdf, qpdf_oh object, const char *key)
{
    double number = 0;
    qpdf_oh_get_value_as_number(pdf, pdf_get(pdf, object, key), &number);
    return number;
}

void pdf_picture_dpi(qpdf_data pdf, qpdf_oh picture, const PdfMatrix *m, double *across,
                     double *down)
{
    *across = number_at(pdf, picture, "/Width") * POINTS_PER_INCH / hypot(m->xx, m->yx);
    *down = number_at(pdf, picture, "/Height") * POINTS_PER_INCH / hypot(m->xy, m->yy);
}

/* The stream of an ICCBased colour space; else a null object. */
static qpdf_oh profile_of(qpdf_data pdf, qpdf_oh picture)
{
    return pdf_names(pdf, picture, "/ColorSpace", "/ICCBased")
               ? qpdf_oh_get_array_item(pdf, pdf_get(pdf, picture, "/ColorSpace"), 1)
               : qpdf_oh_new_null(pdf);
}

int pdf_picture_colours(qpdf_data pdf, qpdf_oh picture)
{
    return pdf_names(pdf, picture, "/ColorSpace", "/DeviceGray")  ? 1
           : pdf_names(pdf, picture, "/ColorSpace", "/DeviceRGB") ? 3
           : pdf_names(pdf, picture, "/ColorSpace", "/DeviceCMYK")
               ? 4
               : (int)CLAMP(number_at(pdf, profile_of(pdf, picture), "/N"), 0, 5);
}

bool pdf_picture_is_broken(const Job *job, qpdf_data pdf, qpdf_oh picture)
{
    if (!pdf_names(pdf, picture, "/Filter", "/DCTDecode")) {
        return false;
    }
    g_autoptr(GBytes) stream = pdf_stream(pdf, picture, false);
    Span jpeg = span_of_bytes(stream);
    return !text_contains(span_last(jpeg, JPEG_PADDING), "\xFF\xD9") &&
           embedded_is_picture(job, jpeg) && !embedded_is_whole(job, jpeg);
}

bool pdf_cover_is_jpeg(const Job *job, qpdf_data pdf, const PdfMarks *marks)
{
    qpdf_oh picture = marks->cover;
    if (!picture || marks->has_effects || marks->has_inks || !pdf_picture_colours(pdf, picture) ||
        !pdf_names(pdf, picture, "/Filter", "/DCTDecode") || pdf_has(pdf, picture, "/Decode") ||
        pdf_has(pdf, pdf_get(pdf, picture, "/DecodeParms"), "/ColorTransform")) {
        return false;
    }
    /* A scanner that does not know the paper's length in time gives it in the PDF alone. */
    g_autoptr(GBytes) jpeg = pdf_stream(pdf, picture, false);
    return (double)embedded_pixels(job, span_of_bytes(jpeg)) ==
           number_at(pdf, picture, "/Width") * number_at(pdf, picture, "/Height");
}

/* The matrix maps a unit square whose first row of pixels is at y = 1. */
static uint8_t orientation_of(const PdfMatrix *m)
{
    if (fabs(m->xx) > fabs(m->yx)) {
        return m->yy < 0 ? (m->xx > 0 ? 1 : 2) : (m->xx < 0 ? 3 : 4);
    }
    return m->yx > 0 ? (m->xy < 0 ? 5 : 6) : (m->xy > 0 ? 7 : 8);
}

bool pdf_render_cover(Job *job, qpdf_data pdf, const PdfMarks *marks)
{
    const PdfMatrix *m = &marks->cover_matrix;
    Page outer = {.orientation = orientation_of(m)};
    pdf_picture_dpi(pdf, marks->cover, m, &outer.x_dpi, &outer.y_dpi);
    g_autoptr(GBytes) profile = pdf_stream(pdf, profile_of(pdf, marks->cover), true);
    g_autoptr(GBytes) jpeg = pdf_stream(pdf, marks->cover, false);
    outer.colour.icc = span_of_bytes(profile);
    bool rendered = embedded_render(job, span_of_bytes(jpeg), &outer);
    if (job->verdict->cause == CAUSE_CUT_SHORT || job->verdict->cause == CAUSE_ZERO_FILLED) {
        job->verdict->cause = CAUSE_DAMAGED; /* the PDF is whole, so no more is coming */
    }
    return rendered;
}
