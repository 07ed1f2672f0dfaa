/* The names in one folder, without regard to case, so that it is not listed for each new file. */
#pragma once

#include <stdbool.h>

typedef struct NameIndex NameIndex;

NameIndex *name_index_new(void);
void name_index_free(NameIndex *index);

/* Lists the folder again if someone else has changed it. */
void name_index_refresh(NameIndex *index, int directory);

/* Takes the folder's changes since the refresh to be our own. */
void name_index_settle(NameIndex *index, int directory);

/* Has the next refresh list the folder. */
void name_index_doubt(NameIndex *index);

void name_index_add(NameIndex *index, const char *name, bool is_folder);
bool name_index_has(const NameIndex *index, const char *name);

/* The spelling of the subfolder that has this name; NULL if none has. */
const char *name_index_folder(const NameIndex *index, const char *name);
