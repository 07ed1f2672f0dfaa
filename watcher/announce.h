/* Says that a file or an order has ended: one line in the log, and one of JSON for programs. */
#pragma once

#include "config/config.h"
#include "watcher/outcome.h"

#include <json-glib/json-glib.h>

/* From now on, the JSON lines go to stdout too. */
void announce_on_stdout(void);

/* `id` is a job list's own tag for the job, or NULL. */
char *announce_file_json(const Outcome *outcome, Language language, JsonNode *id);
void announce_file(const Outcome *outcome, Language language, JsonNode *id);

/* `sheet` is the contact sheet's full path, or NULL. */
char *announce_order_json(const ClosedOrder *order, const char *inbox, const char *sheet);
void announce_order(const ClosedOrder *order, const char *inbox, const char *sheet);

/* Prints one line on stdout, whole and at once. */
void print_json(JsonObject *object);
