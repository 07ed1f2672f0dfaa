/* What waits in an inbox that nobody is watching. */
#pragma once

#include "config/config.h"
#include "watcher/journal/database.h"

/* The files in it, less junk, sidecars and those already converted. `journal` may be NULL. */
uint64_t backlog_count(const FolderConfig *settings, Database *journal);
