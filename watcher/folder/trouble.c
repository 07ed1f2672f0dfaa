/* Shares, retries and logs troubles. */
#include "watcher/folder/trouble.h"

#include "watcher/log.h"

#define LONGEST_PAUSE (8 * SECOND)

struct Trouble {
    char *text;
    Fault fault;
    int64_t since;
    unsigned holders;
    GQueue entries;
    Entry *scout; /* the one that is trying again */
    Alarm retry;
};

static void send_scout(Folder *folder, void *owner)
{
    Trouble *trouble = owner;
    if (g_queue_is_empty(&trouble->entries)) {
        return;
    }
    if (trouble->scout == NULL) {
        g_queue_push_tail_link(&trouble->entries, g_queue_pop_head_link(&trouble->entries));
        trouble->scout = g_queue_peek_tail(&trouble->entries);
        alarm_hasten(folder->alarms, &trouble->scout->alarm, 0);
    }
    int64_t age = g_get_monotonic_time() - trouble->since;
    alarm_hasten(folder->alarms, &trouble->retry, CLAMP(age / 2, SECOND, LONGEST_PAUSE));
}

static Trouble *acquire(Folder *folder, const Fault *fault)
{
    g_autofree char *text = fault_text(fault);
    Trouble *trouble = g_hash_table_lookup(folder->troubles, text);
    if (trouble == NULL) {
        log_line("waiting: %s", text);
        trouble = g_new(Trouble, 1);
        *trouble = (Trouble){g_steal_pointer(&text),
                             {fault->error, g_strdup(fault->where)},
                             g_get_monotonic_time(),
                             .retry = {send_scout, trouble}};
        g_hash_table_insert(folder->troubles, trouble->text, trouble);
        folder->has_news = true;
    }
    trouble->holders++;
    return trouble;
}

static void release(Folder *folder, Trouble *trouble)
{
    if (--trouble->holders > 0) {
        return;
    }
    if (!folder->is_ending) {
        log_line("no longer waiting on %s", trouble->fault.where);
    }
    folder->has_news = true;
    g_hash_table_remove(folder->troubles, trouble->text);
    alarm_cancel(&trouble->retry);
    fault_clear(&trouble->fault);
    g_free(trouble->text);
    g_free(trouble);
}

void trouble_set(Folder *folder, Trouble **slot, const Fault *fault)
{
    Trouble *old = *slot;
    *slot = fault != NULL && fault->error != 0 ? acquire(folder, fault) : NULL;
    if (old != NULL) {
        release(folder, old);
    }
}

/* Whether it was the scout. */
static bool step_out(Entry *entry)
{
    Trouble *trouble = entry->trouble;
    if (trouble == NULL) {
        return false;
    }
    g_queue_unlink(&trouble->entries, &entry->in_trouble);
    bool was_scout = trouble->scout == entry;
    trouble->scout = was_scout ? NULL : trouble->scout;
    return was_scout;
}

void trouble_hold(Folder *folder, Entry *entry, const Fault *fault)
{
    step_out(entry);
    trouble_set(folder, &entry->trouble, fault);
    g_queue_push_tail_link(&entry->trouble->entries, &entry->in_trouble);
    if (entry->trouble->retry.place == NULL && !folder->is_once) {
        alarm_hasten(folder->alarms, &entry->trouble->retry, SECOND);
    }
}

void trouble_release(Folder *folder, Entry *entry)
{
    if (step_out(entry)) {
        for (GList *link = entry->trouble->entries.head; link != NULL; link = link->next) {
            alarm_hasten(folder->alarms, &((Entry *)link->data)->alarm, 0);
        }
    }
    trouble_set(folder, &entry->trouble, NULL);
}

const Fault *trouble_oldest(const Folder *folder)
{
    const Trouble *oldest = NULL;
    GHashTableIter each;
    g_hash_table_iter_init(&each, folder->troubles);
    for (Trouble *trouble; g_hash_table_iter_next(&each, NULL, (void **)&trouble);) {
        if (oldest == NULL || trouble->since < oldest->since) {
            oldest = trouble;
        }
    }
    return oldest != NULL ? &oldest->fault : NULL;
}
