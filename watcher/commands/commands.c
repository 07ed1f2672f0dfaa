/* Options, configs and signals, the same for every command. */
#include "watcher/commands/commands.h"

#include "watcher/log.h"

#include <signal.h>
#include <stdio.h>
#include <sys/signalfd.h>
#include <unistd.h>

/* GLib takes "-j 4", but not "-j4". */
static GStrv with_values_apart(char **words, const GOptionEntry *options)
{
    g_autoptr(GStrvBuilder) apart = g_strv_builder_new();
    for (bool are_options = true; *words != NULL; words++) {
        const char *word = *words;
        are_options &= !g_str_equal(word, "--");
        for (const GOptionEntry *option = options; are_options && option->long_name != NULL;
             option++) {
            const char flag[] = {'-', option->short_name, '\0'};
            if (option->short_name != 0 && option->arg != G_OPTION_ARG_NONE && word == *words &&
                g_str_has_prefix(word, flag) && word[2] != '\0') {
                g_strv_builder_add(apart, flag);
                word += 2;
            }
        }
        g_strv_builder_add(apart, word);
    }
    return g_strv_builder_end(apart);
}

GStrv parse_options(char **argv, Synopsis synopsis, const GOptionEntry *options)
{
    g_autofree char *name = g_strconcat("plainjpg ", argv[0], NULL);
    g_set_prgname(name);
    g_auto(GStrv) operands = NULL;
    const GOptionEntry rest[] = {
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &operands, NULL, synopsis.operands},
        {0},
    };
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_summary(context, synopsis.summary);
    g_option_context_add_main_entries(context, options, NULL);
    g_option_context_add_main_entries(context, rest, NULL);
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) words = with_values_apart(argv, options);
    if (!g_option_context_parse_strv(context, &words, &error)) {
        usage_error("%s", error->message);
        return NULL;
    }
    return operands != NULL ? g_steal_pointer(&operands) : g_new0(char *, 1);
}

int usage_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    log_line("%s: %s", g_get_prgname(), text);
    log_line("See \"%s --help\".", g_get_prgname());
    return EXIT_USAGE;
}

void config_source_clear(ConfigSource *source)
{
    g_free(source->file);
    g_free(source->directory);
}

Config *config_source_load(const ConfigSource *source)
{
    g_autoptr(GError) error = NULL;
    Config *config = source->file != NULL ? config_load(source->file, &error)
                                          : config_for_directory(source->directory, &error);
    if (config == NULL) {
        log_line("%s", error->message);
    }
    return config;
}

Config *config_source_open(ConfigSource *source, GStrv operands)
{
    if (operands == NULL) {
        return NULL;
    }
    if (g_strv_length(operands) + (source->file != NULL) + (source->directory != NULL) != 1) {
        usage_error("give one folder, or -c and a config file");
        return NULL;
    }
    source->directory = source->directory ?: g_strdup(operands[0]);
    if (source->directory != NULL && g_file_test(source->directory, G_FILE_TEST_IS_REGULAR)) {
        usage_error("%s is a file; if it is a config, put -c before it", source->directory);
        return NULL;
    }
    return config_source_load(source);
}

void print_escaped(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = log_format(format, arguments);
    va_end(arguments);
    puts(line);
    fflush(stdout);
}

int take_signals(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGHUP);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    return signalfd(-1, &signals, SFD_NONBLOCK | SFD_CLOEXEC);
}

int next_signal(int signals)
{
    struct signalfd_siginfo signal;
    return read(signals, &signal, sizeof signal) == sizeof signal ? (int)signal.ssi_signo : 0;
}
