/* CHORE_TIDY: deletes originals past `keep_originals`, and keeps the journal small. */
#pragma once

#include "watcher/folder/state.h"

void tidy(Folder *folder);
