/*
 * One conversion, as readers see it. Every function here that returns bool returns false once it
 * has set the verdict, so each step is "call, or return false". The first verdict stands.
 */
#pragma once

#include "convert/convert.h"
#include "convert/cursor.h"

typedef struct {
    const ConvertRequest *request;
    const Recipe *recipe;
    Verdict *verdict;
    uint64_t reserved;     /* bytes of memory, so far */
    uint64_t pixels_asked; /* in the latest job_allow_size() */
    /* For a picture inside another file, such as a RAW's preview: that file's Exif, orientation
     * and density replace the picture's own, and so does its profile if it has one. */
    const struct Page *outer;
} Job;

__attribute__((format(printf, 3, 4))) bool job_refuse(Job *job, Cause cause, const char *detail,
                                                      ...);

/* The machine failed, with this errno, while `doing` something: the file will be tried again. */
bool job_fault(Job *job, int error, const char *doing);

void job_note(Job *job, Note note, uint32_t value);

/* Names the format more closely than the table of readers can: "AVIF", "AI". */
void job_name_format(Job *job, const char *format);

/* Check against the limits. Call them as soon as a header tells, before any decoding. */
bool job_allow_size(Job *job, uint64_t width, uint64_t height);
bool job_allow_pages(Job *job, uint64_t pages);

/* Call before taking over a megabyte or so, a library's share included; it may wait. */
bool job_reserve(Job *job, uint64_t bytes);
void job_release(Job *job, uint64_t bytes);

/* Reserves and allocates, on huge pages if it is large. NULL once refused; else for free(). */
void *job_allocate(Job *job, uint64_t bytes);

/* For a job of one page: puts so much of what a library allocates next on huge pages too. */
void job_prepare_heap(uint64_t bytes);

/* Gives the system back the pages of a buffer that will not be read again, but cannot be freed. */
void job_discard(void *buffer, size_t size);
