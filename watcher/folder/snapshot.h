/* What a folder is doing at this moment. */
#pragma once

#include "watcher/folder/state.h"

FolderStatus *snapshot_take(Folder *folder);
