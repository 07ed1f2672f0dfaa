/* Picks the command. */
#include "watcher/commands/commands.h"
#include "watcher/converter/warm.h"
#include "watcher/log.h"

#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

static const struct {
    const char *name, *summary;
    int (*run)(char **argv);
} commands[] = {
    {"watch", "Serve hot folders: convert whatever lands in their inboxes", command_watch},
    {"convert", "Convert files and folders now, leaving them untouched", command_convert},
    {"check", "Check a config, and show what a file would get", command_check},
    {"status", "Show what is waiting, working, done and failed", command_status},
    {"init", "Write a starter " CONFIG_FILE_NAME, command_init},
};

static void print_usage(FILE *to)
{
    fputs("plainjpg turns any picture into an ordinary JPEG.\n\n"
          "Usage:\n  plainjpg COMMAND [OPTION...]\n  plainjpg --version\n\nCommands:\n",
          to);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        fprintf(to, "  %-9s %s\n", commands[i].name, commands[i].summary);
    }
    fputs("\nEach command has its own --help. To try it: plainjpg watch ~/hotfolder\n", to);
}

static void prepare_process(void)
{
    /* If started with one of these closed, the next file opened would take its place. */
    for (int fd = 0; fd <= STDERR_FILENO; fd++) {
        if (fcntl(fd, F_GETFD) < 0 && errno == EBADF) {
            open("/dev/null", O_RDWR);
        }
    }
    setlocale(LC_CTYPE, "C.UTF-8");
    signal(SIGPIPE, SIG_IGN);
    signal(SIGIO, SIG_IGN); /* sent if a writer opens a file while we probe it */
    signal(SIGCHLD, SIG_DFL);
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &files);
    }
}

int main(int argc, char **argv)
{
    prepare_process();
    const char *word = argc > 1 ? argv[1] : "";
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (g_str_equal(word, commands[i].name)) {
            return commands[i].run(argv + 1);
        }
    }
    if (g_str_equal(word, WARM_COMMAND)) {
        warm_main();
    }
    if (g_str_equal(word, "--version")) {
        puts("plainjpg " VERSION);
        return EXIT_DONE;
    }
    if (g_str_equal(word, "--help") || g_str_equal(word, "-h") || g_str_equal(word, "help")) {
        print_usage(stdout);
        return EXIT_DONE;
    }
    if (argc > 1) {
        log_line("plainjpg: there is no command \"%s\"", word);
    }
    print_usage(stderr);
    return EXIT_USAGE;
}
