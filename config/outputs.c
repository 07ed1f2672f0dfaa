/* Lists of outputs, whether from a file, the command line or a job list. */
#include "config/mistake.h"
#include "config/settings.h"
#include "config/values.h"

#define MM_PER_INCH 25.4

static void output_clear(void *output)
{
    g_free(((Output *)output)->name);
}

GArray *config_outputs_new(void)
{
    GArray *outputs = g_array_new(false, true, sizeof(Output));
    g_array_set_clear_func(outputs, output_clear);
    return outputs;
}

Output *outputs_add_default(GArray *outputs)
{
    g_array_set_size(outputs, outputs->len + 1);
    Output *output = &g_array_index(outputs, Output, outputs->len - 1);
    values_set_defaults(&(Targets){{[SECTION_OUTPUT] = output}});
    return output;
}

static bool check_print(const OutputSpec *spec, GError **error)
{
    if (spec->max != 0) {
        return mistake(error, "\"max\" and \"print\" both set the size; keep one");
    }
    double longest_mm = MAX(spec->paper.width, spec->paper.height) + spec->bleed_mm;
    return longest_mm / MM_PER_INCH * spec->dpi <= JPEG_MAX_SIDE ||
           mistake(error, "this print is over JPEG's %d pixels a side; lower its \"dpi\"",
                   JPEG_MAX_SIDE);
}

bool outputs_check_last(const GArray *outputs, const bool given[KEY_COUNT], GError **error)
{
    const Output *output = &g_array_index(outputs, Output, outputs->len - 1);
    if (outputs->len > MAX_CONFIGURED_OUTPUTS) {
        return mistake(error, "there may be at most %d outputs", MAX_CONFIGURED_OUTPUTS);
    }
    if (output->spec.paper.width > 0) {
        return check_print(&output->spec, error);
    }
    for (size_t i = 0; i < KEY_COUNT; i++) {
        if (given[i] && KEYS[i].needs_print) {
            return mistake(error, "an output's \"%s\" means nothing without \"print\"",
                           KEYS[i].name);
        }
    }
    return true;
}

static bool check_last_name(const GArray *outputs, GError **error)
{
    const char *name = g_array_index(outputs, Output, outputs->len - 1).name;
    if (name == NULL) {
        return mistake(error, "an output needs a \"name\"");
    }
    for (guint i = 0; i + 1 < outputs->len; i++) {
        if (g_str_equal(name, g_array_index(outputs, Output, i).name)) {
            return mistake(error, "two outputs are named \"%s\"", name);
        }
    }
    return true;
}

static bool fill_new_output(GArray *outputs, const char *const *keys_and_values, GError **error)
{
    Targets targets = {{[SECTION_OUTPUT] = outputs_add_default(outputs)}};
    bool given[KEY_COUNT] = {false};
    for (const char *const *pair = keys_and_values; pair[0] != NULL; pair += 2) {
        const Key *key = key_find(&targets, pair[0], error);
        if (key == NULL || !value_set(key, &targets, pair[1], NULL, error)) {
            return false;
        }
        given[key - KEYS] = true;
    }
    return check_last_name(outputs, error) && outputs_check_last(outputs, given, error);
}

bool config_add_output(GArray *outputs, const char *const *keys_and_values, GError **error)
{
    bool added = fill_new_output(outputs, keys_and_values, error);
    if (!added) {
        g_array_remove_index(outputs, outputs->len - 1);
    }
    return added;
}
