/* All that shop staff read, from one compiled-in catalogue. */
#pragma once

#include "config/config.h"
#include "watcher/outcome.h"

typedef const char *Phrase[LANGUAGE_COUNT];

/* One sentence on what is wrong; and what to do, or to ask the customer for. */
const char *words_problem(Language language, Cause cause);
const char *words_advice(Language language, Cause cause);

/* A short sentence for each note that is present. */
GStrv words_notes(Language language, const Notes *notes);

/* The bytes of NAME.EXT.reason.txt. */
GBytes *reason_file_text(Language language, const Outcome *outcome);
