/* A page that is one JPEG, as most colour scans are, goes to the JPEG reader and is not drawn. */
#include "convert/formats/document/pdf.h"
#include "convert/formats/shared/embedded.h"
#include "convert/formats/shared/text.h"

#include <math.h>

/* The stream of an ICCBased colour space; else a null object. */
static qpdf_oh profile_of(qpdf_data pdf, qpdf_oh picture)
{
    return pdf_names(pdf, picture, "/ColorSpace", "/ICCBased")
               ? qpdf_oh_get_array_item(pdf, pdf_get(pdf, picture, "/ColorSpace"), 1)
               : qpdf_oh_new_null(pdf);
}

bool pdf_cover_is_jpeg(qpdf_data pdf, const PdfMarks *marks)
{
    qpdf_oh picture = marks->cover;
    if (!picture || marks->has_effects || marks->has_drawing || marks->has_text) {
        return false;
    }
    int components = 0;
    qpdf_oh_get_value_as_int(pdf, pdf_get(pdf, profile_of(pdf, picture), "/N"), &components);
    return pdf_names(pdf, picture, "/Filter", "/DCTDecode") && !pdf_has(pdf, picture, "/Decode") &&
           !pdf_has(pdf, pdf_get(pdf, picture, "/DecodeParms"), "/ColorTransform") &&
           (components == 1 || components == 3 ||
            pdf_names(pdf, picture, "/ColorSpace", "/DeviceRGB") ||
            pdf_names(pdf, picture, "/ColorSpace", "/DeviceGray"));
}

/* The matrix maps a unit square whose first row of pixels is at y = 1. */
static uint8_t orientation_of(const cairo_matrix_t *m)
{
    if (fabs(m->xx) > fabs(m->yx)) {
        return m->yy < 0 ? (m->xx > 0 ? 1 : 2) : (m->xx < 0 ? 3 : 4);
    }
    return m->yx > 0 ? (m->xy < 0 ? 5 : 6) : (m->xy > 0 ? 7 : 8);
}

bool pdf_render_cover(Job *job, qpdf_data pdf, const PdfMarks *marks)
{
    const cairo_matrix_t *m = &marks->cover_matrix;
    Page outer = {.orientation = orientation_of(m)};
    pdf_picture_dpi(pdf, marks->cover, m, &outer.x_dpi, &outer.y_dpi);
    g_autoptr(GBytes) profile = pdf_stream(pdf, profile_of(pdf, marks->cover), true);
    g_autoptr(GBytes) jpeg = pdf_stream(pdf, marks->cover, false);
    outer.colour.icc = span_of_bytes(profile);
    return embedded_render(job, span_of_bytes(jpeg), &outer);
}
