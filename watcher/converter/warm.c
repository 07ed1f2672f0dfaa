/* The converter's side of the protocol. The warm process itself never touches a customer's file. */
#include "watcher/converter/warm.h"

#include "convert/convert.h"
#include "watcher/converter/confine.h"
#include "watcher/converter/protocol.h"
#include "watcher/files/beneath.h"

#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

/* A program at normal priority keeps over nine tenths of a core that it shares with two of us. */
enum { NICENESS = 15 };

/* Beyond the job's own memory: the libraries' data, and threads' stacks. */
#define ADDRESS_SLACK ((uint64_t)1 << 30)
#define LARGEST_OUTPUT ((uint64_t)4 << 30)

#if defined __SANITIZE_ADDRESS__ || defined __SANITIZE_THREAD__
static const bool sanitized = true;
#else
static const bool sanitized = false;
#endif

static int channel;

static int ask(const Request *request)
{
    int32_t error = 0;
    int fd = -1;
    if (!packet_send(channel, request, sizeof *request, NULL, 0) ||
        !packet_receive(channel, &error, sizeof error, &fd, 1)) {
        _exit(EXIT_FAILURE);
    }
    errno = error;
    return fd;
}

static void reserve_memory(uint64_t bytes)
{
    static uint64_t granted = MEMORY_WITHOUT_ASKING;
    if (bytes > granted) {
        ask(&(Request){.kind = ASK_MEMORY, .bytes = bytes});
        granted = bytes;
    }
}

static int open_output(uint32_t page, uint32_t output, uint32_t width, uint32_t height)
{
    return ask(&(Request){.kind = ASK_OUTPUT, .output = {page, output, width, height}});
}

static int open_member(const char *name)
{
    Request request = {.kind = ASK_MEMBER};
    /* Of a name too long, the end says most. */
    size_t excess = MAX(strlen(name) + 1, sizeof request.member) - sizeof request.member;
    g_strlcpy(request.member, name + excess, sizeof request.member);
    return ask(&request);
}

static void refuse_member(Cause cause, const char *detail)
{
    Request request = {.kind = TELL_MEMBER_REFUSED, .verdict = {.cause = cause}};
    g_strlcpy(request.verdict.detail, detail, sizeof request.verdict.detail);
    ask(&request);
}

static void set_limit(int resource, uint64_t value)
{
    setrlimit(resource, &(struct rlimit){value, value});
}

static _Noreturn void convert_one(const Start *start, const int fds[MOST_FDS])
{
    close(CONTROL_FD);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    channel = fds[FD_CHANNEL];
    const Limits *limits = &start->recipe.limits;
    set_limit(RLIMIT_FSIZE, MAX(limits->file_size, LARGEST_OUTPUT));
    if (!sanitized && limits->memory < UINT64_MAX - ADDRESS_SLACK) {
        set_limit(RLIMIT_DATA, limits->memory + ADDRESS_SLACK);
    }
    static const Host host = {reserve_memory, open_output, open_member, refuse_member};
    ConvertRequest request = {fds[FD_SOURCE], fds[FD_PROFILE], start->threads, &start->recipe,
                              &host};
    Request last = {.kind = TELL_VERDICT};
    convert_file(&request, &last.verdict);
    _exit(packet_send(channel, &last, sizeof last, NULL, 0) ? EXIT_SUCCESS : EXIT_FAILURE);
}

/* Returns the child's wait status, or a negative errno. */
static int32_t run_child(const Start *start, int fds[MOST_FDS])
{
    pid_t child = fork();
    if (child == 0) {
        convert_one(start, fds);
    }
    int32_t result = -errno;
    for (size_t i = 0; i < MOST_FDS; i++) {
        close_fd(&fds[i]);
    }
    /* Orphans come here too, so nothing of one customer's job lives to see the next. */
    int status;
    for (pid_t ended; (ended = waitpid(-1, &status, __WALL)) > 0;) {
        result = ended == child ? status : result;
    }
    return result;
}

/* Keeps nothing of the watcher's: not its files, its log, its environment or its terminal. */
static void start_afresh(void)
{
    close_range(CONTROL_FD + 1, ~0U, 0);
    AUTO_CLOSE int null = open("/dev/null", O_RDWR);
    for (int fd = 0; fd <= (sanitized ? STDOUT_FILENO : STDERR_FILENO); fd++) {
        dup2(null, fd);
    }
    g_autofree char *path = g_strdup(g_getenv("PATH"));
    clearenv();
    g_setenv("PATH", path != NULL ? path : "/usr/bin", true);
    /* Relative, since a converter that is not root may be unable to walk to it. */
    g_setenv("TMPDIR", ".", true);
    setlocale(LC_CTYPE, "C.UTF-8");

    signal(SIGHUP, SIG_IGN); /* `killall -HUP plainjpg` means the watcher */
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    prctl(PR_SET_NAME, "plainjpg-conv");
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    setpriority(PRIO_PROCESS, 0, NICENESS);
    set_limit(RLIMIT_CORE, 0);
}

_Noreturn void warm_main(void)
{
    start_afresh();
    int32_t failure = confine(confine_landlock_abi()) ? 0 : -errno;
    prctl(PR_SET_PDEATHSIG, SIGKILL); /* only now, as a change of user clears it */
    int scratch = open_root(".");

    Start start;
    int fds[MOST_FDS];
    for (convert_warm_up(); packet_receive(CONTROL_FD, &start, sizeof start, fds, MOST_FDS);
         convert_warm_up()) {
        int32_t status = failure != 0 ? failure : run_child(&start, fds);
        bool is_clean = remove_contents(scratch);
        if (!packet_send(CONTROL_FD, &status, sizeof status, NULL, 0) || !is_clean ||
            failure != 0) {
            break;
        }
    }
    _exit(EXIT_SUCCESS);
}
