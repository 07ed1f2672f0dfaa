/*
 * The system calls that a converter may make. Any other fails with ENOSYS, which libraries take
 * for an old kernel. Notably absent: sockets, signals, ptrace, leaving the process group, and
 * what Landlock does not guard (chmod, chown, times, xattrs; truncate before its version 3).
 */
#include "watcher/converter/confine.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/prctl.h>

/* By name, as each architecture has only some of them. */
static const char always[] =
    "read readv pread64 preadv write writev pwrite64 pwritev lseek _llseek close close_range "
    "dup dup2 dup3 pipe pipe2 eventfd2 memfd_create sendfile sendfile64 copy_file_range "
    "ftruncate ftruncate64 fadvise64 fadvise64_64 arm_fadvise64_64 fsync fdatasync "
    "poll ppoll ppoll_time64 select _newselect pselect6 pselect6_time64 sendmsg recvmsg "
    "stat stat64 lstat lstat64 fstat fstat64 newfstatat fstatat64 statx statfs statfs64 "
    "fstatfs fstatfs64 access faccessat faccessat2 readlink readlinkat getdents64 getcwd "
    "unlink unlinkat umask brk mmap mmap2 munmap mremap mprotect madvise mincore membarrier "
    "futex futex_time64 set_robust_list set_tid_address rseq arch_prctl set_tls cacheflush "
    "sched_yield sched_getaffinity sched_getparam sched_getscheduler sched_get_priority_max "
    "sched_get_priority_min getcpu getpriority rt_sigaction rt_sigprocmask rt_sigreturn sigreturn "
    "sigaltstack restart_syscall nanosleep clock_nanosleep clock_nanosleep_time64 "
    "clock_gettime clock_gettime64 clock_getres gettimeofday time times getrusage getrandom "
    "getpid getppid gettid getuid getuid32 geteuid geteuid32 getgid getgid32 getegid getegid32 "
    "getrlimit ugetrlimit uname sysinfo fork vfork execve wait4 waitid exit exit_group";

#define NEW_NAMESPACES                                                                             \
    (CLONE_NEWNS | CLONE_NEWCGROUP | CLONE_NEWUTS | CLONE_NEWIPC | CLONE_NEWUSER | CLONE_NEWPID |  \
     CLONE_NEWNET)
#define WHOLE UINT32_MAX

/* Allowed when (argument & mask) == value. */
static const struct {
    const char *names;
    unsigned argument;
    uint32_t mask, value;
} conditional[] = {
    /* O_TRUNC without write access would empty a file that Landlock 2 lets us only read. */
    {"open", 1, O_TRUNC, 0},
    {"open", 1, O_ACCMODE, O_WRONLY},
    {"open", 1, O_ACCMODE, O_RDWR},
    {"openat", 2, O_TRUNC, 0},
    {"openat", 2, O_ACCMODE, O_WRONLY},
    {"openat", 2, O_ACCMODE, O_RDWR},
    /* Not F_SETOWN, which would signal another process. */
    {"fcntl fcntl64", 1, WHOLE, F_DUPFD},
    {"fcntl fcntl64", 1, WHOLE, F_DUPFD_CLOEXEC},
    {"fcntl fcntl64", 1, WHOLE, F_GETFD},
    {"fcntl fcntl64", 1, WHOLE, F_SETFD},
    {"fcntl fcntl64", 1, WHOLE, F_GETFL},
    {"fcntl fcntl64", 1, WHOLE, F_SETFL},
    {"fcntl fcntl64", 1, WHOLE, F_SETPIPE_SZ},
    {"clone", 0, NEW_NAMESPACES | CLONE_PARENT, 0},
    {"prlimit64", 0, WHOLE, 0},
    {"prctl", 0, WHOLE, PR_SET_PDEATHSIG},
    {"prctl", 0, WHOLE, PR_SET_NAME},
};

static int allow(scmp_filter_ctx filter, const char *names, const struct scmp_arg_cmp *condition)
{
    g_auto(GStrv) each = g_strsplit(names, " ", -1);
    int result = 0;
    for (char **name = each; *name != NULL && result == 0; name++) {
        int number = seccomp_syscall_resolve_name(*name);
        if (number >= 0) {
            result = seccomp_rule_add_array(filter, SCMP_ACT_ALLOW, number, condition != NULL,
                                            condition);
        }
    }
    return result;
}

bool confine_system_calls(void)
{
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ERRNO(ENOSYS));
    int result = filter != NULL ? allow(filter, always, NULL) : -ENOMEM;
    for (size_t i = 0; i < G_N_ELEMENTS(conditional) && result == 0; i++) {
        result = allow(filter, conditional[i].names,
                       &SCMP_CMP(conditional[i].argument, SCMP_CMP_MASKED_EQ, conditional[i].mask,
                                 conditional[i].value));
    }
    if (result == 0) {
        result = seccomp_load(filter);
    }
    seccomp_release(filter);
    errno = -result;
    return result == 0;
}
