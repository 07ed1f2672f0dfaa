/*
 * Moves a file that others may write to, or replace, at any moment. It leaves only as it was when
 * stamped: if it has changed, it stays or is put back, with ECANCELED. Failures set errno.
 */
#pragma once

#include "watcher/files/stamp.h"

typedef struct {
    int from_directory, to_directory;
    const char *from, *to;
    const char *hidden; /* a name of our own, for use in either directory */
    const Stamp *stamp;
} Handover;

bool handover_make(const Handover *handover);

/*
 * After one was cut off at any point: either the file is at `to` alone, or `is_back` is set and
 * it is where it was.
 */
bool handover_mend(const Handover *handover, bool *is_back);
