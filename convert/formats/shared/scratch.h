/* Files in $TMPDIR, for the libraries and programs that must be given a name. */
#pragma once

#include "convert/source.h"

#include <glib.h>

/* The file's path. Hold it in a g_autoptr, which removes the file. */
typedef char ScratchFile;

/* Each returns NULL once it has set the verdict. */
ScratchFile *scratch_copy(Job *job, const Source *source, uint64_t offset, uint64_t size);
ScratchFile *scratch_write(Job *job, Span bytes);

void scratch_remove(ScratchFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScratchFile, scratch_remove)

/* Writes all of `bytes`, or records a fault of the machine. */
bool scratch_append(Job *job, int fd, Span bytes);
