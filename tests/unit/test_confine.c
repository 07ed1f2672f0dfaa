/* What a confined process cannot do, to files that this test makes for it. */
#include "watcher/converter/confine.h"
#include "watcher/files/beneath.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <unistd.h>

#define OUTSIDE "../outside"

/* Says which line failed without a signal, which it could not send itself. */
#define EXPECT(condition)                                                                          \
    if (!(condition)) {                                                                            \
        fprintf(stderr, "not so: %s\n", #condition);                                               \
        _exit(1);                                                                                  \
    }

static void try_everything(int abi)
{
    EXPECT(confine(abi));
    EXPECT(open("own", O_RDWR | O_CREAT | O_TRUNC, 0600) >= 0 && unlink("own") == 0);
    EXPECT(open("/usr/bin/env", O_RDONLY) >= 0);

    EXPECT(open(OUTSIDE, O_RDONLY) < 0);
    EXPECT(open(OUTSIDE, O_WRONLY) < 0);
    EXPECT(open(OUTSIDE, O_RDONLY | O_TRUNC) < 0);
    EXPECT(open("..", O_RDONLY) < 0);
    EXPECT(open("../new", O_WRONLY | O_CREAT, 0600) < 0);
    EXPECT(truncate(OUTSIDE, 0) < 0);
    EXPECT(chmod(OUTSIDE, 0) < 0);
    EXPECT(chown(OUTSIDE, getuid(), getgid()) < 0);
    EXPECT(utimensat(AT_FDCWD, OUTSIDE, NULL, 0) < 0);
    EXPECT(setxattr(OUTSIDE, "user.a", "b", 1, 0) < 0);
    EXPECT(unlink(OUTSIDE) < 0);
    EXPECT(rename(OUTSIDE, "taken") < 0);
    EXPECT(link(OUTSIDE, "taken") < 0);
    EXPECT(symlink(OUTSIDE, "taken") < 0);
    EXPECT(mkdir("../new", 0700) < 0);
    EXPECT(socket(AF_INET, SOCK_STREAM, 0) < 0);
    EXPECT(socket(AF_UNIX, SOCK_STREAM, 0) < 0);
    EXPECT(kill(getpid(), 0) < 0);
    EXPECT(setsid() < 0);
    _exit(0);
}

static void test_walls(const void *wanted_abi)
{
    int abi = MIN(GPOINTER_TO_INT(wanted_abi), confine_landlock_abi());
    if (abi == 0) {
        g_test_skip("this kernel has no Landlock");
        return;
    }
    g_autofree char *root = g_dir_make_tmp("plainjpg-test-XXXXXX", NULL);
    g_autofree char *scratch = path_join(root, "scratch");
    g_autofree char *outside = path_join(root, "outside");
    /* Open to all, and the converter's own: only the walls stand in its way. */
    g_assert_true(g_file_set_contents(outside, "kept", -1, NULL));
    g_assert_true(chmod(root, 0777) == 0 && chmod(outside, 0666) == 0 && mkdir(scratch, 0700) == 0);
    g_assert_true(geteuid() != 0 || chown(outside, 65534, 65534) == 0);

    pid_t child = fork();
    if (child == 0) {
        EXPECT(chdir(scratch) == 0);
        try_everything(abi);
    }
    int status;
    g_assert_cmpint(waitpid(child, &status, 0), ==, child);
    g_assert_cmpint(status, ==, 0);
    g_autofree char *content = NULL;
    g_assert_true(g_file_get_contents(outside, &content, NULL, NULL));
    g_assert_cmpstr(content, ==, "kept");
    g_assert_true(unlink(outside) == 0 && rmdir(scratch) == 0 && rmdir(root) == 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/confine/this-kernel", GINT_TO_POINTER(INT_MAX), test_walls);
    g_test_add_data_func("/confine/landlock-2", GINT_TO_POINTER(2), test_walls);
    return g_test_run();
}
