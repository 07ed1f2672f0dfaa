/* The end of a step: on disk, then in the journal, and only then told to anyone. */
#include "watcher/announce.h"
#include "watcher/folder/outlet/outlet.h"

enum { FILES_BETWEEN_TIDYINGS = 10000 };

void conclude_queue_hook(Folder *folder, const char *line)
{
    if (folder->settings->on_done[0] != NULL) {
        journal_add_hook(folder->journal, line);
    }
}

/* A picture has ended once it is in the outbox; a refusal, once it is in quarantine. */
static bool ends_a_file(const Record *record)
{
    return record->state == RECORD_STAGED || record_is_refusal(record);
}

static void save_step(Folder *folder, Record *record)
{
    if (record->state == RECORD_STAGED) {
        records_save_outputs(folder->journal, record);
    }
    bool is_in_inbox = record->state == RECORD_STAGED && record->zip == 0;
    record->state = is_in_inbox ? RECORD_PUBLISHED : RECORD_DONE;
    records_save(folder->journal, record);
}

bool conclude(Folder *folder, GPtrArray *records, Fault *fault)
{
    if (records->len == 0) {
        return true;
    }
    if (!shelves_sync(folder->shelves, fault)) {
        return false;
    }
    Language language = folder->config->language;
    g_autoptr(GPtrArray) ended = g_ptr_array_new();
    database_begin(folder->journal, OUTLASTS_POWER_CUT);
    for (guint i = 0; i < records->len; i++) {
        Record *record = records->pdata[i];
        if (ends_a_file(record)) {
            g_autofree char *line = announce_file_json(record->outcome, language, NULL);
            conclude_queue_hook(folder, line);
            journal_count(folder->journal, !record_is_refusal(record));
            g_ptr_array_add(ended, record);
        }
        if (record->kind == KIND_ZIP) {
            folder_ask(folder, CHORE_CLOSE_ORDERS, 0);
        }
        save_step(folder, record);
    }
    if (!database_commit(folder->journal, fault)) {
        return false;
    }
    for (guint i = 0; i < ended->len; i++) {
        const Record *record = ended->pdata[i];
        announce_file(record->outcome, language, NULL);
        folder->has_refused |= record_is_refusal(record);
    }
    hooks_wake(folder->hooks);
    folder->has_news = true;
    folder->ended_since_tidying += ended->len;
    if (folder->ended_since_tidying >= FILES_BETWEEN_TIDYINGS) {
        folder_ask(folder, CHORE_TIDY, 0);
    }
    return true;
}
