/* Talks to the converter until it has ended, or must be ended. */
#include "watcher/work/session.h"

#include "watcher/files/beneath.h"
#include "watcher/work/requests.h"

#include <errno.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>

#define LONGEST_TICK (500 * G_TIME_SPAN_MILLISECOND)

/* Resident pages include the shared libraries' code, which is no job's own. */
#define SHARED_MEMORY ((uint64_t)128 << 20)

typedef struct {
    const Session *session;
    Task *task;
    int channel;
    bool has_verdict;
    const char *last_place; /* where it last asked to write: the likely place of a full disk */
    uint64_t memory_held;
    uint32_t page;
    bool page_is_new;
    int64_t cpu_us, cpu_at_page_start, last_progress;
} Run;

G_GNUC_PRINTF(3, 4) static bool refuse(Task *task, Cause cause, const char *detail, ...)
{
    task->end = TASK_JUDGED;
    task->verdict = (Verdict){.cause = cause};
    va_list arguments;
    va_start(arguments, detail);
    g_vsnprintf(task->verdict.detail, sizeof task->verdict.detail, detail, arguments);
    va_end(arguments);
    return false;
}

static void blame_machine(Task *task, int error, const char *where)
{
    errno = error;
    fault_set(&task->fault, where);
    task->end = TASK_FAULT;
}

static bool obey(Run *run, Request *request, int *fd)
{
    Task *task = run->task;
    switch (request->kind) {
    case ASK_MEMORY:
        admission_raise(run->session->admission, &run->memory_held,
                        MIN(request->bytes, task->recipe.limits.memory));
        return true;
    case ASK_OUTPUT:
        if (!request_output(task, request, fd)) {
            return false;
        }
        run->last_place = task->staging[request->output.output]->root;
        run->page_is_new |= request->output.page > run->page;
        run->page = MAX(run->page, request->output.page);
        return true;
    case ASK_MEMBER:
        run->last_place = task->workspace->path;
        return request_member(task, request, fd);
    case TELL_MEMBER_REFUSED:
        return request_member_refusal(task, request);
    case TELL_VERDICT:
        run->has_verdict = request_verdict(task, request);
        return run->has_verdict;
    default:
        return false;
    }
}

static bool answer(Run *run)
{
    Request request;
    if (!packet_receive(run->channel, &request, sizeof request, NULL, 0)) {
        close_fd(&run->channel);
        return true;
    }
    AUTO_CLOSE int fd = -1;
    if (!obey(run, &request, &fd)) {
        return refuse(run->task, CAUSE_CRASHED, "the converter's answer made no sense");
    }
    int32_t error = errno;
    if (run->has_verdict || !packet_send(run->channel, &error, sizeof error, &fd, 1)) {
        close_fd(&run->channel);
    }
    run->last_progress = g_get_monotonic_time();
    return true;
}

static bool is_within_limits(Run *run, int64_t now)
{
    const Limits *limits = &run->task->recipe.limits;
    Usage usage = converter_usage(run->session->converter);
    if (usage.cpu_us != run->cpu_us || usage.is_runnable) {
        run->last_progress = now;
    }
    run->cpu_us = usage.cpu_us;
    if (run->page_is_new) {
        run->cpu_at_page_start = usage.cpu_us;
        run->page_is_new = false;
    }
    double seconds = (double)limits->time_us / G_USEC_PER_SEC;
    if (usage.cpu_us - run->cpu_at_page_start > limits->time_us) {
        return refuse(run->task, CAUSE_TIMED_OUT, "a page took over %g s of CPU time", seconds);
    }
    if (now - run->last_progress > limits->time_us) {
        return refuse(run->task, CAUSE_TIMED_OUT, "no progress for %g s", seconds);
    }
    if (usage.memory > SHARED_MEMORY && usage.memory - SHARED_MEMORY > limits->memory) {
        return refuse(run->task, CAUSE_TOO_MUCH_MEMORY, "used over the limit of %.0f MB",
                      (double)limits->memory / 1e6);
    }
    return !run->task->cancelled;
}

/* True once the warm process has something to say; false if the job must be ended. */
static bool supervise(Run *run)
{
    int64_t tick = CLAMP(run->task->recipe.limits.time_us / 4, 1000, LONGEST_TICK);
    run->last_progress = g_get_monotonic_time();
    for (int64_t next_tick = run->last_progress + tick;;) {
        struct pollfd fds[] = {{run->channel, POLLIN, 0},
                               {run->session->converter->control, POLLIN, 0}};
        poll(fds, G_N_ELEMENTS(fds), (int)(tick / 1000));
        if (fds[0].revents != 0) {
            if (!answer(run)) {
                return false;
            }
        } else if (fds[1].revents != 0) {
            return true;
        }
        int64_t now = g_get_monotonic_time();
        if (now >= next_tick) {
            next_tick = now + tick;
            if (!is_within_limits(run, now)) {
                return false;
            }
        }
    }
}

/* Returns our end of the job's channel, or -1 with errno. */
static int hand_over(const Session *session)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0) {
        return -1;
    }
    AUTO_CLOSE int ours = ends[0], theirs = ends[1];
    Start start = {session->task->recipe, session->cores};
    int fds[MOST_FDS] = {
        [FD_CHANNEL] = theirs, [FD_SOURCE] = session->source, [FD_PROFILE] = session->profile};
    Converter *converter = session->converter;
    /* A warm process that died while idle is not this file's doing. */
    if (converter->pid == 0 ||
        !packet_send(converter->control, &start, sizeof start, fds, MOST_FDS)) {
        converter_stop(converter);
        if (!converter_start(converter, START_BY_EXEC) ||
            !packet_send(converter->control, &start, sizeof start, fds, MOST_FDS)) {
            return -1;
        }
    }
    return g_steal_fd(&ours);
}

static void conclude(const Run *run, int32_t status)
{
    Task *task = run->task;
    const Verdict *verdict = &task->verdict;
    bool is_about_space = verdict->machine_errno == ENOSPC || verdict->machine_errno == EDQUOT;
    if (status < 0) {
        blame_machine(task, -status, "starting a converter");
    } else if (run->has_verdict && verdict->machine_errno != 0) {
        blame_machine(task, verdict->machine_errno,
                      is_about_space && run->last_place ? run->last_place : verdict->detail);
    } else if (run->has_verdict) {
        task->end = TASK_JUDGED;
    } else if (WIFSIGNALED(status) && WTERMSIG(status) == SIGTERM) {
        /* A service manager or `killall` is stopping us all. */
        blame_machine(task, EINTR, "a converter");
    } else if (WIFSIGNALED(status)) {
        refuse(task, CAUSE_CRASHED, "the converter died of SIG%s", sigabbrev_np(WTERMSIG(status)));
    } else {
        refuse(task, CAUSE_CRASHED, "the converter ended with status %d", WEXITSTATUS(status));
    }
}

void session_run(const Session *session)
{
    Run run = {.session = session, .task = session->task};
    run.task->end = TASK_NOT_RUN;
    admission_raise(session->admission, &run.memory_held, session->memory_at_start);
    int32_t status = 0;
    run.channel = hand_over(session);
    if (run.channel < 0) {
        conclude(&run, -errno);
    } else if (supervise(&run)) {
        if (!packet_receive(session->converter->control, &status, sizeof status, NULL, 0)) {
            status = converter_stop(session->converter);
        }
        conclude(&run, status);
    } else {
        converter_stop(session->converter);
    }
    close_fd(&run.channel);
    admission_release(session->admission, &run.memory_held);
}
