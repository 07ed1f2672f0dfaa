/* The names that a file goes by, once it is out of the inbox. */
#pragma once

#include "watcher/folder/state.h"

/* What rules are matched on: its decoded path, with a zip as a folder. */
char *filing_rule_path(const Folder *folder, const Entry *entry);

/* A record for it, not yet saved. This opens its order, if none is open. */
Record *filing_record(Folder *folder, const Entry *entry, Fault *fault);
