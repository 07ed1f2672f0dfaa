/* One file from its first byte to its verdict. */
#include "convert/convert.h"

#include "convert/colour/profiles.h"
#include "convert/formats/reader.h"
#include "convert/formats/shared/embedded.h"
#include "convert/library.h"

#include <malloc.h>

static bool convert_source(Job *job, Source *source)
{
    const Recipe *recipe = job->recipe;
    if (source->size == 0) {
        return job_refuse(job, CAUSE_EMPTY, "the file has no bytes");
    }
    if (source->size > recipe->limits.file_size) {
        return job_refuse(job, CAUSE_FILE_TOO_LARGE, "%.6g MB; the limit is %.6g MB",
                          (double)source->size / 1e6, (double)recipe->limits.file_size / 1e6);
    }
    const Reader *reader = reader_for(job, source);
    if (reader == NULL) {
        return job_refuse(job, CAUSE_UNKNOWN_CONTENT, "no known format begins this way");
    }
    if (job->verdict->format[0] == '\0') {
        job_name_format(job, reader->format);
    }
    job->verdict->traits |= reader->traits;
    bool is_postponed = (job->verdict->traits & recipe->postpone) != 0;
    if (is_postponed || (recipe->output_count == 0 && !reader->only_refuses)) {
        return true;
    }
    return (embedded_check_opening(job, source) && reader->read(job, source)) ||
           job_refuse(job, CAUSE_DAMAGED, "it cannot be decoded");
}

void convert_file(const ConvertRequest *request, Verdict *verdict)
{
    /* Else glibc moves page buffers to its heap, where 500 pages leave holes the size of five. */
    mallopt(M_MMAP_THRESHOLD, 1 << 20);
    *verdict = (Verdict){0};
    Job job = {.request = request, .recipe = request->recipe, .verdict = verdict};
    Source source;
    if (source_open(&job, request->source, &source)) {
        convert_source(&job, &source);
    }
    source_clear(&source);
}

void convert_warm_up(void)
{
    profile_srgb();
    library_warm_up();
}
