/* plainjpg init: writes a starter config. */
#include "watcher/commands/commands.h"
#include "watcher/log.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

int command_init(char **argv)
{
    const Synopsis synopsis = {"DIR", "Writes a commented starter DIR/" CONFIG_FILE_NAME "."};
    g_auto(GStrv) operands = parse_options(argv, synopsis, (const GOptionEntry[]){{0}});
    if (operands == NULL) {
        return EXIT_USAGE;
    }
    if (g_strv_length(operands) != 1) {
        return usage_error("give one folder");
    }
    g_autofree char *path = g_build_filename(operands[0], CONFIG_FILE_NAME, NULL);
    FILE *file = g_mkdir_with_parents(operands[0], ACCESSPERMS) == 0 ? fopen(path, "wxe") : NULL;
    bool written = file != NULL && fputs(config_starter(), file) >= 0;
    if (file == NULL || fclose(file) != 0 || !written) {
        log_line("%s: %s", path,
                 errno == EEXIST ? "it exists already, and was left as it is" : g_strerror(errno));
        return EXIT_USAGE;
    }
    g_autofree char *quoted = g_shell_quote(operands[0]);
    printf("Wrote %s. Edit it, then run: plainjpg watch %s\n", path, quoted);
    return EXIT_DONE;
}
