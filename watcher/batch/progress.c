/* Draws the bar under the log. */
#include "watcher/batch/progress.h"

#include "watcher/log.h"

#include <inttypes.h>
#include <stdbool.h>
#include <unistd.h>

enum { BAR_WIDTH = 30 };

static double seconds_so_far(const Progress *progress)
{
    return (double)(g_get_monotonic_time() - progress->began) / G_USEC_PER_SEC;
}

void progress_draw(const Progress *progress)
{
    if (progress->total == 0 || !isatty(STDERR_FILENO)) {
        return;
    }
    uint64_t ended = progress->converted + progress->refused + progress->failed;
    g_autoptr(GString) bar = g_string_new("[");
    for (uint64_t i = 0; i < BAR_WIDTH; i++) {
        g_string_append_c(bar, i < ended * BAR_WIDTH / progress->total ? '#' : '-');
    }
    g_string_append_printf(bar, "] %" PRIu64 "/%" PRIu64, ended, progress->total);
    if (ended > 0) {
        double left = seconds_so_far(progress) / (double)ended * (double)(progress->total - ended);
        g_string_append_printf(bar, ", %.0f s left", left);
    }
    log_set_footer(bar->str);
}

void progress_summarise(const Progress *progress)
{
    log_set_footer(NULL);
    g_autofree char *failed = g_strdup_printf(", %" PRIu64 " failed", progress->failed);
    log_line("%" PRIu64 " converted, %" PRIu64 " refused%s in %.1f s", progress->converted,
             progress->refused, progress->failed > 0 ? failed : "", seconds_so_far(progress));
}
