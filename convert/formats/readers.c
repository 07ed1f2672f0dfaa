/* The table of readers. The first that knows a file's content takes it, so order matters. */
#include "convert/formats/reader.h"

#include <glib.h>

/* RAW files are TIFFs, and documents are zips. Those told by their text come last. */
// clang-format off
#define READERS(X) \
    X(jpeg) \
    X(heif) \
    X(png) \
    X(webp) \
    X(raw) \
    X(tiff) \
    X(psd) \
    X(bmp) \
    X(gif) \
    X(jxl) \
    X(jpeg2000) \
    X(openexr) \
    X(radiance) \
    X(netpbm) \
    X(zipped_document) \
    X(zip) \
    X(postscript) \
    X(pdf) \
    X(svg) \
    X(web) \
    X(other)
// clang-format on

#define AS_DECLARATION(name) extern const Reader name##_reader;
#define AS_ROW(name) &name##_reader,
READERS(AS_DECLARATION)
static const Reader *const readers[] = {READERS(AS_ROW)};

const Reader *reader_for(Job *job, Source *source)
{
    for (size_t row = 0; row < G_N_ELEMENTS(readers); row++) {
        if (readers[row]->sniff(job, source)) {
            return readers[row];
        }
    }
    return NULL;
}

bool convert_decoder_status(size_t row, DecoderStatus *status)
{
    for (size_t i = 0; i < G_N_ELEMENTS(readers); i++) {
        const Reader *reader = readers[i];
        if (!reader->only_refuses && row-- == 0) {
            status->formats = reader->format;
            status->missing_package =
                reader->missing_package != NULL ? reader->missing_package() : NULL;
            return true;
        }
    }
    return false;
}
