/* plainjpg check: is the config good, can its folders be used, and what can this machine read? */
#include "convert/convert.h"
#include "watcher/commands/commands.h"
#include "watcher/commands/preview.h"
#include "watcher/converter/confine.h"
#include "watcher/fault.h"
#include "watcher/files/beneath.h"
#include "watcher/files/mounts.h"

#include <errno.h>

static bool could_be_made(const char *path)
{
    g_autofree char *parent = g_path_get_dirname(path);
    AUTO_CLOSE int fd = open_root(parent);
    return fd >= 0 ? directory_is_writable(fd) : errno == ENOENT && could_be_made(parent);
}

static bool check_folder(Mounts *mounts, const char *key, const char *path)
{
    AUTO_CLOSE int fd = mounts_open(mounts, path, false);
    if (fd >= 0 ? !directory_is_writable(fd) : errno != ENOENT || !could_be_made(path)) {
        g_auto(Fault) fault = {0};
        fault_set(&fault, path);
        g_autofree char *text = fault_text(&fault);
        print_escaped("  %-11s CANNOT USE %s", key, text);
        return false;
    }
    bool is_polled = fd >= 0 && g_str_equal(key, "inbox") && filesystem_of(fd) != FILESYSTEM_LOCAL;
    print_escaped("  %-11s %s%s", key, path,
                  fd < 0      ? " (will be made)"
                  : is_polled ? " (polled)"
                              : "");
    return true;
}

static bool check_hook(const FolderConfig *folder)
{
    const char *program = folder->on_done[0];
    g_autofree char *found = program != NULL ? g_find_program_in_path(program) : NULL;
    if (program != NULL) {
        print_escaped("  %-11s %s%s", "on_done", found != NULL ? "" : "CANNOT RUN ",
                      found ?: program);
    }
    return program == NULL || found != NULL;
}

static bool check_folders(const Config *config)
{
    Mounts *mounts = mounts_new(NULL, NULL);
    print_escaped("Folders:");
    bool is_good = check_folder(mounts, "state", config->state);
    is_good &= config->reports == NULL || check_folder(mounts, "reports", config->reports);
    for (guint i = 0; i < config->folders->len; i++) {
        const FolderConfig *folder = config->folders->pdata[i];
        is_good &= check_folder(mounts, "inbox", folder->inbox);
        is_good &= check_folder(mounts, "outbox", folder->outbox);
        is_good &= check_folder(mounts, "quarantine", folder->quarantine);
        is_good &= check_folder(mounts, "originals", folder->originals);
        is_good &= check_hook(folder);
    }
    mounts_free(mounts);
    return is_good;
}

static void list_readable_formats(void)
{
    enum { WIDTH = 78 };
    g_autoptr(GString) line = g_string_new(" ");
    DecoderStatus status;
    for (size_t row = 0; convert_decoder_status(row, &status); row++) {
        if (status.missing_package != NULL) {
            continue;
        }
        if (line->len + strlen(status.formats) > WIDTH) {
            print_escaped("%s", line->str);
            g_string_assign(line, " ");
        }
        g_string_append_printf(line, " %s,", status.formats);
    }
    print_escaped("%.*s", (int)line->len - 1, line->str);
}

static void describe_machine(void)
{
    print_escaped("Formats:");
    list_readable_formats();
    DecoderStatus status;
    for (size_t row = 0; convert_decoder_status(row, &status); row++) {
        if (status.missing_package != NULL) {
            print_escaped("  CANNOT READ %s: install the package %s", status.formats,
                          status.missing_package);
        }
    }
    g_autofree char *confinement = confine_description();
    print_escaped("Safety:");
    print_escaped("  %s", confinement);
}

int command_check(char **argv)
{
    g_auto(ConfigSource) source = {0};
    const GOptionEntry options[] = {CONFIG_OPTION(source), {0}};
    const Synopsis synopsis = {
        "[-c FILE [PATH...]]",
        "Checks which formats this machine can read, and a config and its folders.\n"
        "For each PATH, says what it is, and which rule and outputs it would get. Nothing is "
        "changed.",
    };
    g_auto(GStrv) paths = parse_options(argv, synopsis, options);
    if (paths == NULL) {
        return EXIT_USAGE;
    }
    if (source.file == NULL && paths[0] != NULL) {
        return usage_error("put -c before the config file");
    }
    if (source.file == NULL) {
        describe_machine();
        return EXIT_DONE;
    }
    g_autoptr(Config) config = config_source_load(&source);
    if (config == NULL) {
        return EXIT_USAGE;
    }
    print_escaped("%s is a valid config.", source.file);
    bool is_good = check_folders(config);
    describe_machine();
    is_good &= paths[0] == NULL || preview(config, paths);
    return is_good ? EXIT_DONE : EXIT_REFUSED;
}
