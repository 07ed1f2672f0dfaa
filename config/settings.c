/* The life of the settings, and the questions that the watcher asks of them. */
#include "config/settings.h"

#include "config/glob.h"
#include "config/values.h"

#include <string.h>

/* GLib reads the locale variables themselves, so no such locale need be installed. */
static Language language_of_locale(void)
{
    const char *first = g_get_language_names()[0];
    return strcspn(first, "_.@-") == 2 && g_str_has_prefix(first, "ja") ? LANGUAGE_JA : LANGUAGE_EN;
}

static char *default_state(void)
{
    const char *from_systemd = g_getenv("STATE_DIRECTORY");
    if (from_systemd != NULL && g_path_is_absolute(from_systemd)) {
        return g_strndup(from_systemd, strcspn(from_systemd, ":"));
    }
    return g_canonicalize_filename("plainjpg", g_get_user_state_dir());
}

static void treatment_clear(Treatment *treatment)
{
    g_free(treatment->match);
    g_clear_pointer(&treatment->matcher, g_regex_unref);
    g_free(treatment->cmyk_profile);
    g_array_unref(treatment->outputs);
}

static void rule_free(void *rule)
{
    treatment_clear(rule);
    g_free(rule);
}

static void folder_free(void *data)
{
    FolderConfig *folder = data;
    g_free(folder->inbox);
    g_free(folder->outbox);
    g_free(folder->quarantine);
    g_free(folder->originals);
    g_free(folder->filename_encoding);
    g_strfreev(folder->ignore);
    g_clear_pointer(&folder->ignorer, g_regex_unref);
    g_strfreev(folder->on_done);
    treatment_clear(&folder->treatment);
    g_ptr_array_unref(folder->rules);
    g_free(folder);
}

static void config_clear(void *data)
{
    Config *config = data;
    g_free(config->path);
    g_free(config->state);
    g_free(config->reports);
    g_ptr_array_unref(config->folders);
}

Config *config_new(void)
{
    Config *config = g_atomic_rc_box_new0(Config);
    values_set_defaults(&(Targets){{[SECTION_TOP] = config, [SECTION_LIMITS] = &config->limits}});
    config->language = language_of_locale();
    config->state = default_state();
    config->folders = g_ptr_array_new_with_free_func(folder_free);
    return config;
}

static GArray *default_outputs(void)
{
    GArray *outputs = config_outputs_new();
    config_add_output(outputs, (const char *[]){"name", "{dir}/{stem}.jpg", NULL}, NULL);
    config_add_output(
        outputs, (const char *[]){"name", "thumbs/{dir}/{stem}.jpg", "max", "320", NULL}, NULL);
    return outputs;
}

FolderConfig *config_add_folder(Config *config)
{
    FolderConfig *folder = g_new0(FolderConfig, 1);
    values_set_defaults(
        &(Targets){{[SECTION_FOLDER] = folder, [SECTION_TREATMENT] = &folder->treatment}});
    folder->ignore = g_new0(char *, 1);
    folder->on_done = g_new0(char *, 1);
    folder->treatment.outputs = default_outputs();
    folder->rules = g_ptr_array_new_with_free_func(rule_free);
    g_ptr_array_add(config->folders, folder);
    return folder;
}

Treatment *config_add_rule(FolderConfig *folder)
{
    Treatment *rule = g_memdup2(&folder->treatment, sizeof *rule);
    rule->cmyk_profile = g_strdup(rule->cmyk_profile);
    g_array_ref(rule->outputs);
    g_ptr_array_add(folder->rules, rule);
    return rule;
}

Config *config_defaults(void)
{
    Config *config = config_new();
    config_add_folder(config);
    return config;
}

Config *config_ref(Config *config)
{
    return g_atomic_rc_box_acquire(config);
}

void config_unref(Config *config)
{
    g_atomic_rc_box_release_full(config, config_clear);
}

const Treatment *config_treatment(const FolderConfig *folder, const char *path)
{
    for (guint i = 0; i < folder->rules->len; i++) {
        const Treatment *rule = folder->rules->pdata[i];
        if (glob_matches(rule->matcher, path)) {
            return rule;
        }
    }
    return &folder->treatment;
}

bool config_ignores(const FolderConfig *folder, const char *path)
{
    const char *last_slash = strrchr(path, '/');
    return folder->ignorer != NULL &&
           (glob_matches(folder->ignorer, path) ||
            (last_slash != NULL && glob_matches(folder->ignorer, last_slash + 1)));
}

Recipe config_recipe(const Config *config, const Treatment *treatment)
{
    Recipe recipe = {
        .limits = config->limits,
        .dpi = treatment->dpi,
        .raw = treatment->raw,
        .output_count = treatment->outputs->len,
    };
    for (guint i = 0; i < treatment->outputs->len; i++) {
        recipe.outputs[i] = g_array_index(treatment->outputs, Output, i).spec;
    }
    return recipe;
}
