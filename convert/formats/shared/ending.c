/* Tells a file that a broken copy left ending in zeros from one that is damaged, or is just dark.
 */
#include "convert/formats/shared/ending.h"

#include <glib.h>
#include <inttypes.h>

enum {
    SUSPECT_ZEROS = 8,
    COPY_BLOCK = 4096, /* copies and disks write multiples of this */
    GROUP = 4,         /* bytes that hold at least one whole 8-bit pixel */
    DARK = 16,
    LEAST_GROUPS = 4,
};

uint64_t ending_of_content(Job *job, const Source *source)
{
    return source->size - source_zero_tail(job, source, source->size);
}

bool ending_refuse_zeros(Job *job)
{
    return job_refuse(job, CAUSE_ZERO_FILLED, "the file ends in zeros where there should be data");
}

bool ending_refuse_undecodable(Job *job, const Source *source, const char *detail)
{
    if (source_zero_tail(job, source, SUSPECT_ZEROS) == SUSPECT_ZEROS) {
        return ending_refuse_zeros(job);
    }
    return job_refuse(job, CAUSE_DAMAGED, "%s", detail);
}

/*
 * Nine pixels in ten are not black, the last among them, and a quarter are well lit: neither a
 * shape on a black ground nor the noise along a black bar ends like that.
 */
static bool is_lit_to_the_edge(const uint8_t *bytes, size_t size)
{
    size_t groups = size / GROUP;
    size_t filled = 0;
    size_t lit = 0;
    bool reaches_edge = false;
    for (size_t i = 0; i < groups; i++) {
        const uint8_t *group = bytes + size - (i + 1) * GROUP;
        uint8_t level = group[0] | group[1] | group[2] | group[3];
        filled += level > 0;
        lit += level >= DARK;
        reaches_edge |= level > 0 && i < 2;
    }
    return groups >= LEAST_GROUPS && reaches_edge && filled * 10 >= groups * 9 && lit * 4 >= groups;
}

bool ending_check_rows(Job *job, const Source *source, uint64_t start, uint64_t end,
                       uint64_t row_size)
{
    if (end > source->size) {
        return job_refuse(job, CAUSE_CUT_SHORT, "%" PRIu64 " bytes of %" PRIu64, source->size, end);
    }
    uint64_t cut = ending_of_content(job, source);
    if (cut >= end || end - cut < row_size || cut <= start) {
        return true;
    }
    size_t rest = (size_t)(row_size - 1 - (cut - 1 - start) % row_size);
    if (rest >= GROUP && cut % COPY_BLOCK == 0) {
        return ending_refuse_zeros(job);
    }
    /* The zeros begin part of the way along a row: look at the rest of the row before, or at what
     * there is of the first. */
    bool is_first_row = cut - start < row_size;
    size_t size = is_first_row ? (size_t)(cut - start) : rest;
    g_autofree uint8_t *before = g_malloc(size + 1);
    return source_read(job, source, is_first_row ? start : cut - row_size, before, size) &&
           (!is_lit_to_the_edge(before, size) || ending_refuse_zeros(job));
}
