/* Enums are stored by name, so that their values are free to change. */
#pragma once

#include "watcher/journal/records.h"

const char *state_name(RecordState state);
RecordState state_named(const char *name);

const char *kind_name(RecordKind kind);
RecordKind kind_named(const char *name);

/* NULL stands for CAUSE_NONE. */
const char *cause_name(Cause cause);
Cause cause_named(const char *name);

/* "CMYK=0 PRINT_LOW_DPI=120 " */
char *notes_text(const Notes *notes);
Notes notes_from_text(const char *text);
