/* Tells a file that a broken copy left ending in zeros from one that is damaged, or is just dark.
 */
#pragma once

#include "convert/source.h"

/* Where the zeros that end the source begin; its size if there are none. */
uint64_t ending_of_content(Job *job, const Source *source);

bool ending_refuse_zeros(Job *job);

/* For a decoder that failed: refuses as zero-filled if the file ends so, else as damaged. */
bool ending_refuse_undecodable(Job *job, const Source *source, const char *detail);

/*
 * Checks uncompressed rows that lie from `start` to `end`. Zeros are also black, so they are held
 * against the file only where no picture would put them.
 */
bool ending_check_rows(Job *job, const Source *source, uint64_t start, uint64_t end,
                       uint64_t row_size);
