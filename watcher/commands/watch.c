/* plainjpg watch: serves hot folders. */
#include "watcher/announce.h"
#include "watcher/log.h"
#include "watcher/service/service.h"

int command_watch(char **argv)
{
    g_auto(ConfigSource) source = {0};
    gboolean once = false, json = false;
    const GOptionEntry options[] = {
        CONFIG_OPTION(source),
        {"once", 0, 0, G_OPTION_ARG_NONE, &once, "Do what is in the inboxes now, and exit", NULL},
        {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print a JSON line as each file or order ends",
         NULL},
        {0},
    };
    const Synopsis synopsis = {
        "DIR | -c FILE",
        "Converts whatever lands in an inbox. With DIR, reads DIR/" CONFIG_FILE_NAME
        " if there is one;\n"
        "otherwise makes and serves inbox, outbox, quarantine, originals and reports in DIR.",
    };
    g_auto(GStrv) operands = parse_options(argv, synopsis, options);
    g_autoptr(Config) config = config_source_open(&source, operands);
    if (config == NULL) {
        return EXIT_USAGE;
    }
    if (json) {
        announce_on_stdout();
    }
    log_show_time();
    return service_run(&source, config, once);
}
