/* The watcher's main thread: its keepers, signals, systemd and the status page. */
#pragma once

#include "watcher/commands/commands.h"

/* Returns the exit status. */
int service_run(const ConfigSource *source, Config *config, bool is_once);
