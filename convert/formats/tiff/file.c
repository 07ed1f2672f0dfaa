/* Gives libtiff a Source to read, and sorts its complaints into harmless and not. */
#include "convert/formats/shared/ending.h"
#include "convert/formats/shared/text.h"
#include "convert/formats/tiff/tiff.h"

#include <stdio.h>

static tmsize_t supply(thandle_t handle, void *into, tmsize_t wanted)
{
    TiffFile *file = handle;
    uint64_t left = file->source->size - MIN(file->position, file->source->size);
    size_t size = (size_t)MIN((uint64_t)wanted, left);
    if (size > 0 && !source_read(file->job, file->source, file->position, into, size)) {
        return -1;
    }
    file->position += size;
    return (tmsize_t)size;
}

static toff_t size_of(thandle_t handle)
{
    return ((TiffFile *)handle)->source->size;
}

static toff_t seek(thandle_t handle, toff_t offset, int whence)
{
    TiffFile *file = handle;
    uint64_t base = whence == SEEK_CUR ? file->position : whence == SEEK_END ? size_of(file) : 0;
    return file->position = base + offset;
}

static int keep_open(thandle_t handle)
{
    (void)handle;
    return 0;
}

static void complain(TiffFile *file, const char *message)
{
    g_strlcpy(file->message, message, sizeof file->message);
    const char *line = strstr(message, "at line ");
    if (file->complaints++ == 0) {
        file->first_bad_line = line ? g_ascii_strtoull(line + strlen("at line "), NULL, 10) : 0;
    }
}

__attribute__((format(printf, 4, 0))) static int
hear_error(TIFF *tiff, void *handle, const char *module, const char *format, va_list arguments)
{
    (void)module;
    (void)tiff;
    TiffFile *file = handle;
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    complain(file, message);
    file->is_unsupported |= text_matches(span_of_string(file->message),
                                         "not configured|not implemented|can ?not handle");
    return 1;
}

/* libtiff only warns where a decoder made up pixels for data that was not there. */
__attribute__((format(printf, 4, 0))) static int
hear_warning(TIFF *tiff, void *handle, const char *module, const char *format, va_list arguments)
{
    (void)module;
    (void)tiff;
    TiffFile *file = handle;
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    if (text_matches(span_of_string(message),
                     "premature (EO|end of data)|length mismatch|bad huffman|instead of RST")) {
        complain(file, message);
    }
    return 1;
}

bool tiff_file_open(TiffFile *file)
{
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    TIFFOpenOptionsSetErrorHandlerExtR(options, hear_error, file);
    TIFFOpenOptionsSetWarningHandlerExtR(options, hear_warning, file);
    uint64_t memory = MIN(file->job->recipe->limits.memory, (uint64_t)TIFF_TMSIZE_T_MAX);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options, (tmsize_t)memory);
    file->tiff = TIFFClientOpenExt("TIFF", "rm", file, supply, supply, seek, keep_open, size_of,
                                   NULL, NULL, options);
    TIFFOpenOptionsFree(options);
    return file->tiff || tiff_file_refuse(file);
}

bool tiff_file_refuse(const TiffFile *file)
{
    if (file->is_blank_at_end) {
        return ending_refuse_zeros(file->job);
    }
    return job_refuse(file->job, file->is_unsupported ? CAUSE_UNSUPPORTED_FORM : CAUSE_DAMAGED,
                      "%s", file->message[0] ? file->message : "libtiff cannot decode it");
}
