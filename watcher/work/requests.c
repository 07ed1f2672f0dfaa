/* Checks each request against the task's recipe. */
#include "watcher/work/requests.h"

#include "watcher/files/beneath.h"

#include <errno.h>

bool request_output(Task *task, const Request *request, int *fd)
{
    StagedFile file = {request->output.page, request->output.output, request->output.width,
                       request->output.height};
    const Recipe *recipe = &task->recipe;
    if (file.output >= recipe->output_count || file.page >= recipe->limits.pages ||
        (file.page > 0 && recipe->outputs[file.output].first_page_only)) {
        return false;
    }
    g_autofree char *name = task_staged_name(task, &file);
    *fd = create_file(task->staging[file.output]->fd, name);
    if (*fd >= 0) {
        g_array_append_val(task->staged, file);
    }
    return *fd >= 0 || errno != EEXIST;
}

bool request_member(Task *task, Request *request, int *fd)
{
    if (task->unpacked->len >= task->recipe.limits.pages || task->is_member) {
        return false;
    }
    g_autofree char *spool_name = task_spool(task);
    g_autofree char *name = g_strdup_printf("%u", task->unpacked->len);
    Unpacked member = {g_strndup(request->member, sizeof request->member), NULL};
    g_array_append_val(task->unpacked, member);
    AUTO_CLOSE int spool = workspace_open(task->workspace, spool_name);
    *fd = spool >= 0 ? create_file(spool, name) : -1;
    return true;
}

static void make_text(char *text, size_t size)
{
    text[size - 1] = '\0';
    for (const char *bad; !g_utf8_validate(text, -1, &bad);) {
        text[bad - text] = '?';
    }
    for (; *text != '\0'; text++) {
        if (g_ascii_iscntrl(*text)) {
            *text = ' ';
        }
    }
}

static bool take_verdict(Verdict *verdict, const Request *request)
{
    *verdict = request->verdict;
    make_text(verdict->format, sizeof verdict->format);
    make_text(verdict->detail, sizeof verdict->detail);
    verdict->notes.present &= (1U << NOTE_COUNT) - 1;
    return (uint32_t)verdict->cause < CAUSE_COUNT && verdict->machine_errno >= 0;
}

bool request_member_refusal(Task *task, const Request *request)
{
    Verdict refusal;
    if (task->unpacked->len == 0 || !take_verdict(&refusal, request) ||
        refusal.cause == CAUSE_NONE) {
        return false;
    }
    Unpacked *member = &g_array_index(task->unpacked, Unpacked, task->unpacked->len - 1);
    g_free(member->refusal);
    member->refusal = g_memdup2(&refusal, sizeof refusal);
    return true;
}

static bool wrote_every_page(const Task *task)
{
    uint32_t pages = task->verdict.pages;
    uint64_t expected = 0;
    for (size_t i = 0; i < task->recipe.output_count; i++) {
        expected += task->recipe.outputs[i].first_page_only ? MIN(pages, 1) : pages;
    }
    for (guint i = 0; i < task->staged->len; i++) {
        if (g_array_index(task->staged, StagedFile, i).page >= pages) {
            return false;
        }
    }
    return task->staged->len == expected;
}

bool request_verdict(Task *task, const Request *request)
{
    const Verdict *verdict = &task->verdict;
    if (!take_verdict(&task->verdict, request)) {
        return false;
    }
    if (verdict->cause != CAUSE_NONE || verdict->machine_errno != 0) {
        return true;
    }
    bool only_identified =
        task->recipe.output_count == 0 || (verdict->traits & task->recipe.postpone) != 0;
    int results = only_identified + (verdict->pages > 0) + (task->unpacked->len > 0);
    return results == 1 && wrote_every_page(task);
}
