/*
 * Finds blocks that a failing disk or copy replaced with zeros. Whole files have runs of zeros
 * too, so each run is traced to its stream and judged by what that stream's coding allows.
 */
#include "convert/formats/document/pdf.h"
#include "convert/formats/shared/embedded.h"
#include "convert/formats/shared/text.h"
#include "convert/formats/shared/window.h"

#include <gio/gio.h>

enum { RUN = 128, BLOCK_SIZE = 1 << 17, MAX_OBJECTS = 1 << 23 };

static const uint8_t ZEROS[RUN];

/* Counts runs that something follows. `zeros` carries an unfinished one to the next block. */
static size_t count_runs(Span bytes, size_t *zeros)
{
    size_t runs = 0;
    for (size_t at = 0; at < bytes.size;) {
        if (bytes.data[at] == 0) {
            ++*zeros;
            at++;
        } else {
            runs += *zeros >= RUN;
            *zeros = 0;
            const uint8_t *next = memchr(bytes.data + at, 0, bytes.size - at);
            at = next ? (size_t)(next - bytes.data) : bytes.size;
        }
    }
    return runs;
}

static size_t count_runs_in_file(Job *job, const Source *source)
{
    g_auto(Window) window = {.source = source};
    size_t runs = 0;
    size_t zeros = 0;
    for (uint64_t at = 0; at < source->size; at += BLOCK_SIZE) {
        size_t size = (size_t)MIN(source->size - at, BLOCK_SIZE);
        const uint8_t *block = window_at(job, &window, at, size);
        runs += count_runs((Span){block, block ? size : 0}, &zeros);
    }
    return runs;
}

static bool inflates(Span bytes)
{
    g_autoptr(GInputStream) stored =
        g_memory_input_stream_new_from_data(bytes.data, (gssize)bytes.size, NULL);
    g_autoptr(GZlibDecompressor) zlib = g_zlib_decompressor_new(G_ZLIB_COMPRESSOR_FORMAT_ZLIB);
    g_autoptr(GInputStream) stream = g_converter_input_stream_new(stored, G_CONVERTER(zlib));
    g_autofree uint8_t *block = g_malloc(BLOCK_SIZE);
    gssize size;
    do {
        size = g_input_stream_read(stream, block, BLOCK_SIZE, NULL, NULL);
    } while (size > 0);
    return size == 0;
}

/* For a stream that holds a run of zeros. */
static bool is_sound(const Job *job, qpdf_data pdf, qpdf_oh stream, Span bytes)
{
    if (pdf_names(pdf, stream, "/Filter", "/FlateDecode")) {
        return inflates(bytes);
    }
    if (pdf_names(pdf, stream, "/Filter", "/DCTDecode")) {
        return embedded_is_whole(job, bytes);
    }
    size_t zeros = 0;
    if (pdf_names(pdf, stream, "/Filter", "/JPXDecode")) {
        return count_runs(text_after(bytes, "\xFF\x4F\xFF\x51"), &zeros) ==
               0; /* past its profile */
    }
    if (pdf_has(pdf, stream, "/Filter")) {
        /* The other codings never give such a run, though a writer may pad with one. */
        return pdf_names(pdf, stream, "/Filter", "/RunLengthDecode") ||
               count_runs(bytes, &zeros) == 0;
    }
    /* Stored as it is: zeros belong in pictures, fonts and profiles, but not amid operators. */
    Span before = span_first(bytes, span_find(bytes, (Span){ZEROS, RUN}));
    return pdf_names(pdf, stream, "/Subtype", "/Image") || !text_is_plain(before) ||
           !text_matches(before, "\\s(re|cm|Tj|TJ|l|c)\\s") ||
           text_matches(before, "\\sID\\s|%%Begin");
}

bool pdf_check_for_holes(Job *job, const Source *source, qpdf_data pdf)
{
    size_t runs = count_runs_in_file(job, source);
    int count = 0;
    qpdf_oh_get_value_as_int(pdf, pdf_get(pdf, qpdf_get_trailer(pdf), "/Size"), &count);
    size_t runs_in_streams = 0;
    for (int id = 1; runs > 0 && id < MIN(count, MAX_OBJECTS); id++) {
        qpdf_oh object = qpdf_get_object_by_id(pdf, id, 0);
        g_autoptr(GBytes) stream = pdf_stream(pdf, object, false);
        size_t zeros = 0;
        size_t found = count_runs(span_of_bytes(stream), &zeros);
        found += zeros >= RUN;
        if (found > 0 && !is_sound(job, pdf, object, span_of_bytes(stream))) {
            return job_refuse(job, CAUSE_DAMAGED, "part of object %d is overwritten with zeros",
                              id);
        }
        runs_in_streams += found;
        qpdf_oh_release_all(pdf);
    }
    /* Between objects they may be padding, unless qpdf misses something. Ciphertext has none. */
    bool is_damaged =
        runs > 0 && (qpdf_is_encrypted(pdf) || (runs > runs_in_streams && qpdf_more_warnings(pdf)));
    return !is_damaged || job_refuse(job, CAUSE_DAMAGED, "part of it is overwritten with zeros");
}
