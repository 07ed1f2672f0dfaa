/* No shell, a time limit, and none of its output on our stdout, which is for JSON lines. */
#include "watcher/folder/run_command.h"

#include "watcher/files/beneath.h"
#include "watcher/log.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/pidfd.h>
#include <sys/wait.h>

enum { LAST_MOMENT_MS = 2000 };

/* Returns an errno. */
static int spawn(const Command *command, pid_t *pid)
{
    /* A file, not a pipe: a command that never reads it blocks nobody. */
    AUTO_CLOSE int input = memfd_create("on_done", MFD_CLOEXEC);
    if (input < 0 || pwrite(input, command->input, strlen(command->input), 0) < 0) {
        return errno;
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    posix_spawn_file_actions_addchdir_np(&actions, command->directory);
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    int error =
        posix_spawnp(pid, command->words[0], &actions, &attributes, command->words, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

bool run_command(const Command *command)
{
    const char *program = command->words[0];
    pid_t pid = -1;
    int error = spawn(command, &pid);
    if (error != 0) {
        log_line("on_done: cannot run %s: %s", program, g_strerror(error));
        return true;
    }
    AUTO_CLOSE int process = pidfd_open(pid, 0);
    struct pollfd fds[] = {{process, POLLIN, 0}, {command->interruption, POLLIN, 0}};
    poll(fds, 2, (int)MIN(command->time_limit / G_TIME_SPAN_MILLISECOND, INT_MAX));
    bool is_interrupted = fds[1].revents != 0;
    bool has_ended = poll(fds, 1, is_interrupted ? LAST_MOMENT_MS : 0) > 0;
    if (!has_ended) {
        kill(-pid, SIGKILL);
    }
    int status = 0;
    waitpid(pid, &status, 0);
    g_autoptr(GError) failure = NULL;
    if (!has_ended && !is_interrupted) {
        log_line("on_done: %s was ended, having run for all of limits.time", program);
    } else if (has_ended && !g_spawn_check_wait_status(status, &failure)) {
        log_line("on_done: %s failed: %s", program, failure->message);
    }
    return has_ended || !is_interrupted;
}
