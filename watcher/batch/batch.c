/* Feeds items to the workers and publishes what they make. */
#include "watcher/batch/batch.h"

#include "watcher/announce.h"
#include "watcher/delivery/members.h"
#include "watcher/delivery/publish.h"
#include "watcher/files/beneath.h"
#include "watcher/files/names.h"

#include <errno.h>
#include <poll.h>
#include <sys/eventfd.h>

Batch *batch_new(Config *config, const Pool *pool, const char *outbox)
{
    Batch *batch = g_new(Batch, 1);
    *batch = (Batch){
        .config = config,
        .outbox = outbox,
        .progress.began = g_get_monotonic_time(),
        .bell = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC),
        .tasks = g_hash_table_new(NULL, NULL),
        .mounts = mounts_new(NULL, NULL),
    };
    batch->lane = lane_new(pool_queue(pool), batch->bell);
    batch->shelves = shelves_new(batch->mounts);
    batch->stagings = stagings_new(batch->shelves, "convert");
    return batch;
}

static Task *collect(Batch *batch)
{
    Task *task = lane_collect(batch->lane);
    g_hash_table_remove(batch->tasks, task);
    return task;
}

void batch_free(Batch *batch)
{
    tasks_cancel(batch->tasks);
    lane_recall(batch->lane);
    while (lane_held(batch->lane) > 0) {
        poll(&(struct pollfd){batch->bell, POLLIN, 0}, 1, -1);
        eventfd_read(batch->bell, &(eventfd_t){0});
        for (Task *task; (task = collect(batch));) {
            item_free(task->owner);
            task_free(task);
        }
    }
    g_queue_clear_full(&batch->items, (GDestroyNotify)item_free);
    lane_free(batch->lane);
    stagings_free(batch->stagings);
    shelves_free(batch->shelves);
    mounts_free(batch->mounts);
    g_hash_table_unref(batch->tasks);
    close_fd(&batch->bell);
    g_free(batch);
}

static void end(Batch *batch, const Item *item, const Verdict *verdict, uint32_t ms,
                const GArray *placements)
{
    g_autoptr(Outcome) outcome = outcome_new(item->source, item->source);
    outcome->verdict = *verdict;
    outcome->ms = ms;
    if (placements != NULL) {
        publish_list_outputs(placements, outcome);
    }
    Progress *progress = &batch->progress;
    progress->failed += verdict->machine_errno != 0;
    progress->refused += verdict->cause != CAUSE_NONE;
    progress->converted += placements != NULL;
    announce_file(outcome, batch->config->language, item->id);
}

void batch_fail(Batch *batch, const Item *item, const char *why)
{
    Verdict verdict = {.machine_errno = ECANCELED};
    g_strlcpy(verdict.detail, why, sizeof verdict.detail);
    const char *valid_end;
    g_utf8_validate(verdict.detail, -1, &valid_end);
    verdict.detail[valid_end - verdict.detail] = '\0';
    end(batch, item, &verdict, 0, NULL);
}

static void fail_by_fault(Batch *batch, const Item *item, const Fault *fault)
{
    g_autofree char *why = fault_text(fault);
    batch_fail(batch, item, why);
}

/* In a job list, a zip's outputs are folders: for "out/L.jpg", each member is "out/L/MEMBER.jpg".
 */
static GArray *outputs_in_folders(const GArray *outputs, const char *member)
{
    GArray *inner = config_outputs_new();
    g_autofree char *stem = name_without_extension(member);
    for (guint i = 0; i < outputs->len; i++) {
        Output output = g_array_index(outputs, Output, i);
        const char *extension = strrchr(output.name, '.');
        output.name = g_strdup_printf("%.*s/%s%s", (int)(extension - output.name), output.name,
                                      stem, extension);
        g_array_append_val(inner, output);
    }
    return inner;
}

static Item *member_item(const Item *zip, const Member *member)
{
    g_autofree char *source = path_join(zip->source, member->path);
    g_autofree char *clean = name_clean(member->path);
    Item *item;
    if (zip->name != NULL) {
        g_autofree char *folder = name_without_extension(zip->name);
        item = item_new(source, path_join(folder, clean), &zip->treatment);
    } else {
        g_autoptr(GArray) outputs = outputs_in_folders(zip->treatment.outputs, clean);
        Treatment treatment = zip->treatment;
        treatment.outputs = outputs;
        item = item_new(source, NULL, &treatment);
    }
    item->id = zip->id != NULL ? json_node_ref(zip->id) : NULL;
    item->member = member->number;
    return item;
}

/* Takes the task. */
static void open_zip(Batch *batch, const Item *item, Task *zip)
{
    g_autoptr(GArray) members = members_list(zip, batch->config->folders->pdata[0]);
    if (members->len == 0) {
        end(batch, item, &zip->verdict, zip->ms, NULL);
    } else {
        batch->progress.total += members->len - 1;
    }
    Task **hold = zip_hold(zip);
    for (guint i = members->len; i-- > 0;) {
        const Member *member = &g_array_index(members, Member, i);
        g_autoptr(Item) inner = member_item(item, member);
        if (member->refusal != NULL) {
            end(batch, inner, member->refusal, 0, NULL);
        } else {
            inner->zip = g_rc_box_acquire(hold);
            g_queue_push_head(&batch->items, g_steal_pointer(&inner));
        }
    }
    zip_release(hold);
}

static void publish(Batch *batch, const Item *item, Task *task)
{
    g_auto(Fault) fault = {0};
    g_autoptr(GArray) placements = publish_plan(batch->shelves, task, item->name, &fault);
    if (placements != NULL && publish_flush(placements, &fault) &&
        publish_commit(batch->shelves, placements, &fault) &&
        shelves_sync(batch->shelves, &fault)) {
        end(batch, item, &task->verdict, task->ms, placements);
        return;
    }
    if (placements != NULL) {
        placements_discard(placements);
    }
    fail_by_fault(batch, item, &fault);
}

static void finish(Batch *batch, Task *task)
{
    g_autoptr(Item) item = task->owner;
    if (task_is_unpacked_zip(task)) {
        open_zip(batch, item, task);
        return;
    }
    if (task->end == TASK_FAULT) {
        fail_by_fault(batch, item, &task->fault);
    } else if (task->verdict.cause != CAUSE_NONE) {
        end(batch, item, &task->verdict, task->ms, NULL);
    } else {
        publish(batch, item, task);
    }
    task_free(task);
}

static bool stage(Batch *batch, Task *task, Fault *fault)
{
    if (batch->outbox != NULL) {
        return task_stage_in(task, batch->stagings, batch->outbox, fault);
    }
    const GArray *outputs = task->treatment->outputs;
    for (guint i = 0; i < outputs->len; i++) {
        g_autofree char *folder = g_path_get_dirname(g_array_index(outputs, Output, i).name);
        task->staging[i] = stagings_acquire(batch->stagings, folder, fault);
        if (task->staging[i] == NULL) {
            return false;
        }
    }
    return true;
}

static void start(Batch *batch, Item *item)
{
    Task *task = item->zip != NULL
                     ? member_task(*item->zip, item->member, batch->config, &item->treatment)
                     : task_new(batch->config, &item->treatment, NULL, item->path);
    task->owner = item;
    if (stage(batch, task, &task->fault)) {
        g_hash_table_add(batch->tasks, task);
        lane_push(batch->lane, task, task->is_member);
    } else {
        task->end = TASK_FAULT;
        finish(batch, task);
    }
}

void batch_turn(Batch *batch)
{
    eventfd_read(batch->bell, &(eventfd_t){0});
    Task *task = collect(batch);
    if (task != NULL) {
        finish(batch, task);
    }
    while (!g_queue_is_empty(&batch->items) && lane_room(batch->lane) > 0) {
        start(batch, g_queue_pop_head(&batch->items));
    }
    shelves_close(batch->shelves);
    progress_draw(&batch->progress);
}

bool batch_is_done(const Batch *batch)
{
    return batch->items.length == 0 && lane_held(batch->lane) == 0;
}
