/* Starts, measures and ends a warm process. */
#include "watcher/converter/process.h"

#include "watcher/converter/protocol.h"
#include "watcher/converter/warm.h"
#include "watcher/files/beneath.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>

static _Noreturn void become_converter(int control, int scratch, StartMethod method)
{
    if (setpgid(0, 0) != 0 || fchdir(scratch) != 0 || dup2(control, CONTROL_FD) < 0 ||
        fcntl(CONTROL_FD, F_SETFD, 0) != 0) {
        _exit(EXIT_FAILURE);
    }
    if (method == START_BY_EXEC) {
        execl("/proc/self/exe", "plainjpg", WARM_COMMAND, NULL);
        _exit(EXIT_FAILURE);
    }
    warm_main();
}

bool converter_start(Converter *converter, StartMethod method)
{
    AUTO_CLOSE int scratch = workspace_open(converter->workspace, converter->scratch);
    int ends[2];
    if (scratch < 0 || socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0) {
        return false;
    }
    AUTO_CLOSE int ours = ends[0], theirs = ends[1];
    pid_t pid = fork();
    if (pid == 0) {
        become_converter(theirs, scratch, method);
    }
    if (pid < 0) {
        return false;
    }
    setpgid(pid, pid); /* on both sides, so that it holds whichever runs first */
    converter->pid = pid;
    converter->control = g_steal_fd(&ours);
    return true;
}

int converter_stop(Converter *converter)
{
    int status = 0;
    if (converter->pid != 0) {
        kill(-converter->pid, SIGKILL);
        TEMP_FAILURE_RETRY(waitpid(converter->pid, &status, 0));
        close_fd(&converter->control);
        converter->pid = 0;
        workspace_remove(converter->workspace, converter->scratch);
    }
    return status;
}

/* The fields of /proc/PID/stat, counted from the one after the name. */
enum { STAT_STATE = 0, STAT_FIRST_TIME = 11, STAT_LAST_TIME = 14, STAT_RESIDENT = 21 };

static void add_process(Usage *usage, const char *pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%s/stat", pid);
    g_autofree char *text = NULL;
    const char *name_end = g_file_get_contents(path, &text, NULL, NULL) ? strrchr(text, ')') : NULL;
    g_auto(GStrv) fields = g_strsplit(name_end != NULL ? name_end + 2 : "", " ", -1);
    if (g_strv_length(fields) <= STAT_RESIDENT) {
        return;
    }
    for (size_t i = STAT_FIRST_TIME; i <= STAT_LAST_TIME; i++) {
        usage->cpu_us +=
            g_ascii_strtoll(fields[i], NULL, 10) * G_USEC_PER_SEC / sysconf(_SC_CLK_TCK);
    }
    usage->memory += g_ascii_strtoull(fields[STAT_RESIDENT], NULL, 10) * (uint64_t)getpagesize();
    usage->is_runnable |= *fields[STAT_STATE] == 'R';
}

Usage converter_usage(const Converter *converter)
{
    Usage usage = {0}, warm = {0};
    g_autoptr(DIR) processes = opendir("/proc");
    for (struct dirent *entry; processes && (entry = next_entry(processes));) {
        pid_t pid = (pid_t)g_ascii_strtoll(entry->d_name, NULL, 10);
        if (pid > 0 && getpgid(pid) == converter->pid) {
            /* The warm process's times hold all of its earlier jobs. */
            add_process(pid == converter->pid ? &warm : &usage, entry->d_name);
        }
    }
    usage.is_runnable |= warm.is_runnable;
    return usage;
}
