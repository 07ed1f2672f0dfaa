/* Splits a job list into lines. */
#include "watcher/batch/job_list.h"

#include "watcher/files/beneath.h"
#include "watcher/log.h"

#include <errno.h>
#include <fcntl.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

enum { LONGEST_LINE = 1 << 20 };

bool job_list_open(JobList *list, const char *path)
{
    bool is_stdin = g_str_equal(path, "-");
    *list = (JobList){
        .name = is_stdin ? "stdin" : path,
        .unread = g_string_new(NULL),
        .fd = is_stdin ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC),
    };
    return list->fd >= 0;
}

void job_list_clear(JobList *list)
{
    if (list->unread != NULL) {
        close_fd(&list->fd);
        g_string_free(list->unread, true);
    }
}

static void take_line(JobList *list, Batch *batch, char *line)
{
    if (++list->line == 1 && g_str_has_prefix(line, BYTE_ORDER_MARK)) {
        line += strlen(BYTE_ORDER_MARK);
    }
    if (*g_strstrip(line) == '\0') {
        return;
    }
    const FolderConfig *defaults = batch->config->folders->pdata[0];
    g_autoptr(GError) error = NULL;
    g_autoptr(Item) item = item_from_json(line, &defaults->treatment, &error);
    batch->progress.total++;
    if (error == NULL) {
        g_queue_push_tail(&batch->items, g_steal_pointer(&item));
        return;
    }
    g_autofree char *why = g_strdup_printf("%s:%zu: %s", list->name, list->line, error->message);
    batch_fail(batch, item, why);
    list->has_mistakes = true;
}

static void give_up(JobList *list, const char *why)
{
    log_line("%s:%zu: %s", list->name, list->line + 1, why);
    list->has_mistakes = true;
    close_fd(&list->fd);
}

void job_list_read(JobList *list, Batch *batch)
{
    char block[16384];
    ssize_t count = read(list->fd, block, sizeof block);
    if (count < 0 || memchr(block, '\0', (size_t)count) != NULL) {
        give_up(list, count < 0 ? g_strerror(errno) : "not UTF-8 text; is it saved as UTF-16?");
        return;
    }
    if (count == 0) {
        close_fd(&list->fd);
        g_string_append_c(list->unread, '\n');
    }
    g_string_append_len(list->unread, block, count);
    char *line = list->unread->str;
    for (char *end; (end = strchr(line, '\n')); line = end + 1) {
        *end = '\0';
        take_line(list, batch, line);
    }
    g_string_erase(list->unread, 0, line - list->unread->str);
    if (list->unread->len > LONGEST_LINE) {
        give_up(list, "the line is over a megabyte; put one job on each line");
    }
}
