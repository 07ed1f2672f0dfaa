/* Makes a Task of each ready file. */
#include "watcher/folder/entry.h"
#include "watcher/folder/filing.h"
#include "watcher/folder/intake/intake.h"
#include "watcher/folder/outlet/outlet.h"
#include "watcher/folder/trouble.h"
#include "watcher/report/files.h"

static Task *task_for(Folder *folder, const Entry *entry)
{
    g_autofree char *name = filing_rule_path(folder, entry);
    const Treatment *treatment = config_treatment(folder->settings, name);
    if (entry->archive != NULL) {
        return member_task(entry->archive->task, entry->member, folder->config, treatment);
    }
    Task *task = task_new(folder->config, treatment, folder->settings->inbox, entry->path);
    Patience patience = entry_patience(folder, entry);
    task->is_settled = true;
    task->stamp = entry->settle.stamp;
    task->recipe.postpone =
        settle_postponed_traits(&entry->settle, &patience, g_get_monotonic_time());
    return task;
}

void dispatch(Folder *folder)
{
    for (Entry *entry; lane_room(folder->lane) > 0 && (entry = entry_next(&folder->ready));) {
        g_autoptr(Task) task = task_for(folder, entry);
        g_auto(Fault) fault = {0};
        if (folder->config->reports != NULL) {
            reports_want_thumbnail(&task->recipe);
        }
        if (task_stage_in(task, folder->stagings, folder->settings->outbox, &fault)) {
            task->owner = entry;
            entry->task = g_steal_pointer(&task);
            lane_push(folder->lane, entry->task, entry->archive != NULL);
        } else {
            trouble_hold(folder, entry, &fault);
        }
    }
}
