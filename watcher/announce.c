/* The log lines and JSON lines for files and orders. */
#include "watcher/announce.h"

#include "watcher/log.h"
#include "watcher/words/words.h"

#include <inttypes.h>
#include <stdio.h>

static bool wants_stdout;

void announce_on_stdout(void)
{
    wants_stdout = true;
}

static char *json_line(JsonObject *object)
{
    g_autoptr(JsonNode) node = json_node_init_object(json_node_alloc(), object);
    g_autofree char *text = json_to_string(node, false);
    /* json-glib lets U+001F through bare, which JSON forbids. */
    GString *line = g_string_new(text);
    g_string_replace(line, "\x1f", "\\u001f", 0);
    return g_string_free(g_string_append_c(line, '\n'), false);
}

static void print_line(const char *line)
{
    fputs(line, stdout);
    fflush(stdout);
}

void print_json(JsonObject *object)
{
    g_autofree char *line = json_line(object);
    print_line(line);
}

static const char *status_of(const Verdict *verdict)
{
    if (verdict->machine_errno != 0) {
        return "failed";
    }
    return verdict->cause == CAUSE_NONE ? "converted" : "quarantined";
}

static void set_text_or_null(JsonObject *object, const char *name, const char *text)
{
    if (text != NULL && *text != '\0') {
        json_object_set_string_member(object, name, text);
    } else {
        json_object_set_null_member(object, name);
    }
}

char *announce_file_json(const Outcome *outcome, Language language, JsonNode *id)
{
    const Verdict *verdict = &outcome->verdict;
    JsonArray *outputs = json_array_new(), *notes = json_array_new();
    for (guint i = 0; i < outcome->outputs->len; i++) {
        json_array_add_string_element(outputs, g_array_index(outcome->outputs, Published, i).path);
    }
    g_auto(GStrv) sentences = words_notes(language, &verdict->notes);
    for (char **sentence = sentences; *sentence != NULL; sentence++) {
        json_array_add_string_element(notes, *sentence);
    }
    g_autoptr(JsonObject) object = json_object_new();
    json_object_set_string_member(object, "source", outcome->source);
    json_object_set_string_member(object, "status", status_of(verdict));
    json_object_set_array_member(object, "outputs", outputs);
    set_text_or_null(object, "reason", cause_code(verdict->cause));
    json_object_set_array_member(object, "notes", notes);
    json_object_set_int_member(object, "ms", outcome->ms);
    set_text_or_null(object, "format", verdict->format);
    set_text_or_null(object, "detail", verdict->detail);
    if (id != NULL) {
        json_object_set_member(object, "id", json_node_copy(id));
    }
    return json_line(object);
}

static void log_conversion(const Outcome *outcome, Language language)
{
    const Published *first = &g_array_index(outcome->outputs, Published, 0);
    g_autofree char *more = g_strdup_printf(" and %u more", outcome->outputs->len - 1);
    g_auto(GStrv) sentences = words_notes(language, &outcome->verdict.notes);
    g_autofree char *notes = g_strjoinv(" ", sentences);
    log_line("converted %s -> %s%s (%s, %ux%u, %u ms)%s%s", outcome->source, first->path,
             outcome->outputs->len > 1 ? more : "", outcome->verdict.format, first->width,
             first->height, outcome->ms, *notes != '\0' ? " " : "", notes);
}

void announce_file(const Outcome *outcome, Language language, JsonNode *id)
{
    const Verdict *verdict = &outcome->verdict;
    if (verdict->machine_errno != 0) {
        log_line("failed %s: %s", outcome->source, verdict->detail);
    } else if (verdict->cause != CAUSE_NONE) {
        log_line("refused %s: %s: %s%s%s%s", outcome->source, cause_code(verdict->cause),
                 words_problem(language, verdict->cause), *verdict->detail ? " (" : "",
                 verdict->detail, *verdict->detail ? ")" : "");
    } else {
        log_conversion(outcome, language);
    }
    if (wants_stdout) {
        g_autofree char *line = announce_file_json(outcome, language, id);
        print_line(line);
    }
}

char *announce_order_json(const ClosedOrder *order, const char *inbox, const char *sheet)
{
    g_autofree char *inbox_text = g_utf8_make_valid(inbox, -1);
    g_autofree char *sheet_text = g_utf8_make_valid(sheet != NULL ? sheet : "", -1);
    g_autoptr(JsonObject) object = json_object_new();
    json_object_set_string_member(object, "order", order->name);
    json_object_set_string_member(object, "inbox", inbox_text);
    json_object_set_int_member(object, "converted", (gint64)order->converted);
    json_object_set_int_member(object, "quarantined", (gint64)order->quarantined);
    set_text_or_null(object, "sheet", sheet_text);
    return json_line(object);
}

void announce_order(const ClosedOrder *order, const char *inbox, const char *sheet)
{
    log_line("closed order %s: %" PRIu64 " converted, %" PRIu64 " in quarantine", order->name,
             order->converted, order->quarantined);
    if (wants_stdout) {
        g_autofree char *line = announce_order_json(order, inbox, sheet);
        print_line(line);
    }
}
