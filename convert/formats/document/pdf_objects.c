/* Forgiving ways to read qpdf's objects, which in a customer's file may be of any type. */
#include "convert/formats/document/pdf.h"

#include <stdlib.h>

qpdf_oh pdf_get(qpdf_data pdf, qpdf_oh object, const char *key)
{
    qpdf_oh dictionary = qpdf_oh_is_stream(pdf, object) ? qpdf_oh_get_dict(pdf, object) : object;
    return qpdf_oh_is_dictionary(pdf, dictionary) ? qpdf_oh_get_key(pdf, dictionary, key)
                                                  : qpdf_oh_new_null(pdf);
}

bool pdf_has(qpdf_data pdf, qpdf_oh object, const char *key)
{
    return !qpdf_oh_is_null(pdf, pdf_get(pdf, object, key));
}

bool pdf_names(qpdf_data pdf, qpdf_oh object, const char *key, const char *name)
{
    qpdf_oh values = qpdf_oh_wrap_in_array(pdf, pdf_get(pdf, object, key));
    return qpdf_oh_get_array_n_items(pdf, values) > 0 &&
           qpdf_oh_is_name_and_equals(pdf, qpdf_oh_get_array_item(pdf, values, 0), name);
}

bool pdf_numbers(qpdf_data pdf, qpdf_oh array, double *numbers, int count)
{
    bool fits = qpdf_oh_is_array(pdf, array) && qpdf_oh_get_array_n_items(pdf, array) == count;
    for (int i = 0; fits && i < count; i++) {
        fits = qpdf_oh_get_value_as_number(pdf, qpdf_oh_get_array_item(pdf, array, i), &numbers[i]);
    }
    return fits;
}

static GBytes *adopt(qpdf_data pdf, unsigned char *data, size_t size)
{
    qpdf_get_error(pdf); /* forgets any */
    return g_bytes_new_with_free_func(data, data ? size : 0, free, data);
}

GBytes *pdf_stream(qpdf_data pdf, qpdf_oh stream, bool decoded)
{
    unsigned char *data = NULL;
    size_t size = 0;
    if (qpdf_oh_is_stream(pdf, stream)) {
        qpdf_oh_get_stream_data(pdf, stream, decoded ? qpdf_dl_specialized : qpdf_dl_none, NULL,
                                &data, &size);
    }
    return adopt(pdf, data, size);
}

GBytes *pdf_content(qpdf_data pdf, qpdf_oh page)
{
    unsigned char *data = NULL;
    size_t size = 0;
    qpdf_oh_get_page_content_data(pdf, page, &data, &size);
    return adopt(pdf, data, size);
}
