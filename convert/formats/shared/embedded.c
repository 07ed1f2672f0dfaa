/* A picture inside another file goes to the same reader as it would on its own. */
#include "convert/formats/shared/embedded.h"

#include "convert/formats/reader.h"

/* A job that a reader may name and refuse without touching the real one. It makes no outputs. */
typedef struct {
    Job job;
    Recipe recipe;
    Verdict verdict;
    Source source;
    const Reader *reader;
} Trial;

static void start_trial(const Job *job, Span bytes, Trial *trial)
{
    *trial = (Trial){.job = *job, .recipe = *job->recipe, .source = source_of_memory(bytes)};
    trial->recipe.output_count = 0;
    trial->job.recipe = &trial->recipe;
    trial->job.verdict = &trial->verdict;
    trial->job.pixels_asked = 0;
    const Reader *reader = bytes.size > 0 ? reader_for(&trial->job, &trial->source) : NULL;
    trial->reader = reader && !reader->stands_alone ? reader : NULL;
}

static bool run_trial(Trial *trial)
{
    return trial->reader && trial->reader->read(&trial->job, &trial->source);
}

bool embedded_is_picture(const Job *job, Span bytes)
{
    Trial trial;
    start_trial(job, bytes, &trial);
    return trial.reader != NULL;
}

/* Each reader asks leave for its size before it decodes, and a refusal stops it there. */
uint64_t embedded_pixels(const Job *job, Span bytes)
{
    Trial trial;
    start_trial(job, bytes, &trial);
    trial.recipe.limits.pixels = 0;
    run_trial(&trial);
    return trial.job.pixels_asked;
}

bool embedded_is_whole(const Job *job, Span bytes)
{
    Trial trial;
    start_trial(job, bytes, &trial);
    return run_trial(&trial);
}

bool embedded_render(Job *job, Span bytes, const Page *outer)
{
    Trial trial;
    start_trial(job, bytes, &trial);
    if (!trial.reader) {
        return job_refuse(job, CAUSE_DAMAGED, "the picture inside it is in no known format");
    }
    uint64_t reserved = job->reserved;
    job->outer = outer;
    bool rendered = trial.reader->read(job, &trial.source);
    job->outer = NULL;
    job_release(job, job->reserved - reserved);
    return rendered;
}
