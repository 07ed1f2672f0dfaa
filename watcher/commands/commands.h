/* The commands, and what they share. Each takes its own name as argv[0]. */
#pragma once

#include "config/config.h"

enum { EXIT_DONE, EXIT_REFUSED, EXIT_USAGE };

int command_watch(char **argv);
int command_convert(char **argv);
int command_check(char **argv);
int command_status(char **argv);
int command_init(char **argv);

typedef struct {
    const char *operands, *summary;
} Synopsis;

/* Returns the operands; or NULL, having said what is wrong. */
GStrv parse_options(char **argv, Synopsis synopsis, const GOptionEntry *options);

/* Says what is wrong with the command line, and returns EXIT_USAGE. */
G_GNUC_PRINTF(1, 2) int usage_error(const char *format, ...);

/* Where the settings come from: exactly one of the two. */
typedef struct {
    char *file, *directory;
} ConfigSource;

void config_source_clear(ConfigSource *source);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ConfigSource, config_source_clear)

#define CONFIG_OPTION(source)                                                                      \
    {                                                                                              \
        "config", 'c', 0, G_OPTION_ARG_FILENAME, &(source).file, "The YAML config", "FILE"         \
    }

/* NULL, having said what is wrong. */
Config *config_source_load(const ConfigSource *source);

/* The same for "DIR | -c FILE", given the operands; which may be NULL, for bad options. */
Config *config_source_open(ConfigSource *source, GStrv operands);

/* One line on stdout, whatever a file's name holds. */
G_GNUC_PRINTF(1, 2) void print_escaped(const char *format, ...);

/* Blocks SIGINT, SIGTERM and SIGHUP for every thread to come, and returns a signalfd for them. */
int take_signals(void);

/* The next signal from that descriptor, or 0. */
int next_signal(int signals);
