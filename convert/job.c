/* A job's verdict and its limits. */
#include "convert/job.h"

#include <glib.h>
#include <inttypes.h>
#include <malloc.h>
#include <stdarg.h>
#include <sys/mman.h>
#include <unistd.h>

enum { CACHE_LINE = 64, HUGE_PAGE = 2 << 20 };

static bool is_decided(const Job *job)
{
    return job->verdict->cause != CAUSE_NONE || job->verdict->machine_errno != 0;
}

bool job_refuse(Job *job, Cause cause, const char *detail, ...)
{
    if (!is_decided(job)) {
        va_list arguments;
        va_start(arguments, detail);
        g_vsnprintf(job->verdict->detail, sizeof job->verdict->detail, detail, arguments);
        va_end(arguments);
        job->verdict->cause = cause;
    }
    return false;
}

bool job_fault(Job *job, int error, const char *doing)
{
    if (!is_decided(job)) {
        g_strlcpy(job->verdict->detail, doing, sizeof job->verdict->detail);
        job->verdict->machine_errno = error;
    }
    return false;
}

void job_note(Job *job, Note note, uint32_t value)
{
    Notes *notes = &job->verdict->notes;
    bool worse =
        note == NOTE_PRINT_LOW_DPI ? value < notes->value[note] : value > notes->value[note];
    if (worse || !notes_have(notes, note)) {
        notes->value[note] = value;
    }
    notes->present |= 1U << note;
}

void job_name_format(Job *job, const char *format)
{
    g_strlcpy(job->verdict->format, format, sizeof job->verdict->format);
}

bool job_allow_size(Job *job, uint64_t width, uint64_t height)
{
    if (width == 0 || height == 0) {
        return job_refuse(job, CAUSE_DAMAGED, "the picture has no width or no height");
    }
    job->pixels_asked = width * height;
    uint64_t limit = job->recipe->limits.pixels;
    if (width > limit / height || width > INT32_MAX || height > INT32_MAX) {
        return job_refuse(job, CAUSE_TOO_MANY_PIXELS,
                          "%" PRIu64 "x%" PRIu64 " pixels; the limit is %g megapixels", width,
                          height, (double)limit / 1e6);
    }
    return true;
}

bool job_allow_pages(Job *job, uint64_t pages)
{
    return pages <= job->recipe->limits.pages ||
           job_refuse(job, CAUSE_TOO_MANY_PAGES, "%" PRIu64 " pages; the limit is %" PRIu32, pages,
                      job->recipe->limits.pages);
}

bool job_reserve(Job *job, uint64_t bytes)
{
    uint64_t limit = job->recipe->limits.memory;
    if (bytes > limit - job->reserved) {
        return job_refuse(job, CAUSE_TOO_MUCH_MEMORY, "needs %.0f MB; the limit is %.0f MB",
                          ((double)bytes + (double)job->reserved) / 1e6, (double)limit / 1e6);
    }
    job->reserved += bytes;
    job->request->host->reserve_memory(job->reserved);
    return true;
}

void job_release(Job *job, uint64_t bytes)
{
    job->reserved -= bytes;
}

void job_prepare_heap(uint64_t bytes)
{
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, -1);
    size_t size = (size_t)(bytes / HUGE_PAGE + 1) * HUGE_PAGE;
    void *heap = bytes < SIZE_MAX / 2 ? aligned_alloc(HUGE_PAGE, size) : NULL;
    if (heap != NULL) {
        madvise(heap, size, MADV_HUGEPAGE);
    }
    free(heap);
}

void job_discard(void *buffer, size_t size)
{
    size_t page = (size_t)getpagesize();
    size_t lead = -(uintptr_t)buffer % page;
    if (buffer != NULL && size > lead) {
        madvise((uint8_t *)buffer + lead, (size - lead) / page * page, MADV_DONTNEED);
    }
}

void *job_allocate(Job *job, uint64_t bytes)
{
    if (!job_reserve(job, bytes)) {
        return NULL;
    }
    /* Each job is a fresh process, where faulting in small pages costs more than filling them. */
    size_t unit = bytes >= HUGE_PAGE / 4 ? HUGE_PAGE : CACHE_LINE;
    size_t size = (bytes / unit + 1) * unit;
    void *memory = size > bytes ? aligned_alloc(unit, size) : NULL;
    if (memory == NULL) {
        job_refuse(job, CAUSE_TOO_MUCH_MEMORY, "no room for %.0f MB", (double)bytes / 1e6);
    } else if (unit == HUGE_PAGE) {
        madvise(memory, size, MADV_HUGEPAGE);
    }
    return memory;
}
