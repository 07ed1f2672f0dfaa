/* A picture inside another file goes to the same reader as it would on its own. */
#include "convert/formats/shared/embedded.h"

#include "convert/formats/reader.h"

#include <glib.h>

enum { LARGE_FILE = 32 << 20, OPENING_SIZE = 1 << 20 };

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

bool embedded_check_opening(Job *job, const Source *source)
{
    if (source->size < LARGE_FILE) {
        return true;
    }
    g_autofree uint8_t *opening = g_malloc(OPENING_SIZE);
    if (!source_read(job, source, 0, opening, OPENING_SIZE)) {
        return false;
    }
    uint64_t pixels = embedded_pixels(job, (Span){opening, OPENING_SIZE});
    uint64_t limit = job->recipe->limits.pixels;
    return pixels <= limit ||
           job_refuse(job, CAUSE_TOO_MANY_PIXELS, "%g megapixels; the limit is %g",
                      (double)pixels / 1e6, (double)limit / 1e6);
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
