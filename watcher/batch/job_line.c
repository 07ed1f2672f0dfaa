/* Reads one line of a job list: {"source": PATH, "outputs": [{"name": PATH, ...}], "id": ANY}. */
#include "watcher/batch/item.h"
#include "watcher/files/names.h"

G_GNUC_PRINTF(2, 3) static bool invalid(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(CONFIG_ERROR, 0, format, arguments));
    va_end(arguments);
    return false;
}

static const char *text_of(JsonNode *node)
{
    return node != NULL && JSON_NODE_HOLDS_VALUE(node) ? json_node_get_string(node) : NULL;
}

static bool add_output(GArray *outputs, JsonNode *node, GError **error)
{
    if (!JSON_NODE_HOLDS_OBJECT(node)) {
        return invalid(error, "each of \"outputs\" is an object, such as {\"name\": \"a.jpg\"}");
    }
    JsonObject *object = json_node_get_object(node);
    const char *name = text_of(json_object_get_member(object, "name"));
    g_auto(NameParts) parts = name_split(name != NULL ? name : "");
    if (*parts.ext == '\0') {
        return invalid(error, "each output needs a \"name\" with an extension, such as a.jpg");
    }
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GList) keys = json_object_get_members(object);
    for (GList *key = keys; key != NULL; key = key->next) {
        JsonNode *value = json_object_get_member(object, key->data);
        if (!JSON_NODE_HOLDS_NULL(value)) {
            const char *text = text_of(value);
            g_ptr_array_add(words, g_strdup(key->data));
            g_ptr_array_add(words, text != NULL ? g_strdup(text) : json_to_string(value, false));
        }
    }
    g_ptr_array_add(words, NULL);
    return config_add_output(outputs, (const char *const *)words->pdata, error);
}

static bool read_job(JsonObject *job, GArray *outputs, GError **error)
{
    static const char *const known[] = {"source", "outputs", "id", NULL};
    g_autoptr(GList) keys = json_object_get_members(job);
    for (GList *key = keys; key != NULL; key = key->next) {
        if (!g_strv_contains(known, key->data)) {
            return invalid(error,
                           "unknown key \"%s\"; a job has \"source\", \"outputs\" and \"id\"",
                           (const char *)key->data);
        }
    }
    if (text_of(json_object_get_member(job, "source")) == NULL) {
        return invalid(error, "a job needs a \"source\": the path of its file");
    }
    JsonNode *list = json_object_get_member(job, "outputs");
    guint count =
        list && JSON_NODE_HOLDS_ARRAY(list) ? json_array_get_length(json_node_get_array(list)) : 0;
    if (count == 0) {
        return invalid(error, "a job needs \"outputs\": a list of one or more");
    }
    for (guint i = 0; i < count; i++) {
        if (!add_output(outputs, json_array_get_element(json_node_get_array(list), i), error)) {
            return false;
        }
    }
    return true;
}

Item *item_from_json(const char *line, const Treatment *defaults, GError **error)
{
    g_autoptr(GArray) outputs = config_outputs_new();
    Treatment treatment = *defaults;
    treatment.outputs = outputs;
    g_autoptr(GError) syntax = NULL;
    g_autoptr(JsonNode) root = json_from_string(line, &syntax);
    if (root == NULL || !JSON_NODE_HOLDS_OBJECT(root)) {
        invalid(error, "not a JSON object%s%s", syntax ? ": " : "", syntax ? syntax->message : "");
        return item_new("", NULL, &treatment);
    }
    JsonObject *job = json_node_get_object(root);
    const char *source = text_of(json_object_get_member(job, "source"));
    Item *item = item_new(source != NULL ? source : "", NULL, &treatment);
    item->id = json_object_dup_member(job, "id");
    read_job(job, outputs, error);
    return item;
}
