/* The checked, immutable settings. Paths are absolute, and times are in microseconds. */
#pragma once

#include "convert/recipe.h"

#include <glib.h>

#define CONFIG_ERROR (config_error_quark())
GQuark config_error_quark(void);

#define CONFIG_FILE_NAME "plainjpg.yaml"
#define TIME_FOREVER INT64_MAX

typedef enum { LANGUAGE_EN, LANGUAGE_JA, LANGUAGE_COUNT } Language;

typedef struct {
    char *name; /* a template under the outbox; in a job list, a path */
    OutputSpec spec;
} Output;

/* How a file's picture is made: a folder's own settings, or those of one of its rules. */
typedef struct {
    char *match; /* a rule's glob; NULL for the folder's own */
    GRegex *matcher;
    uint32_t dpi;
    RawMode raw;
    char *cmyk_profile; /* NULL for the built-in one */
    GArray *outputs;    /* of Output: 1 to MAX_CONFIGURED_OUTPUTS */
} Treatment;

typedef struct {
    char *inbox, *outbox, *quarantine, *originals;
    int64_t keep_originals; /* or TIME_FOREVER */
    int64_t quiet, linger, give_up;
    int64_t orders; /* TIME_FOREVER for off */
    int64_t poll;   /* 0 for auto */
    char *filename_encoding;
    GStrv ignore;    /* never NULL */
    GRegex *ignorer; /* all of `ignore` in one; NULL if that is empty */
    GStrv on_done;   /* never NULL */
    Treatment treatment;
    GPtrArray *rules; /* of Treatment, each complete */
} FolderConfig;

typedef struct {
    char *path;       /* of the file; NULL for built-in settings */
    uint32_t workers; /* 0 for auto */
    uint32_t queue;
    Language language;
    char *state;
    char *reports; /* NULL for off */
    Limits limits;
    GPtrArray *folders; /* of FolderConfig */
} Config;

/* An error reads "FILE:LINE: what is wrong". Nothing is made on disk. */
Config *config_load(const char *path, GError **error);

/* DIR/plainjpg.yaml if there is one; else the default folders under DIR, with reports. */
Config *config_for_directory(const char *directory, GError **error);

/* The defaults, for `convert`: one folder, whose paths are NULL. */
Config *config_defaults(void);

/* Atomically counted, so that a job keeps its settings through a reload. */
Config *config_ref(Config *config);
void config_unref(Config *config);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Config, config_unref)

/* The commented file that `init` writes. It means the same as the defaults. */
const char *config_starter(void);

/* For a path in the inbox (NFC UTF-8): the first matching rule, else the folder's own. */
const Treatment *config_treatment(const FolderConfig *folder, const char *path);

/* Whether the folder's `ignore` globs match this path in the inbox, or its last name. */
bool config_ignores(const FolderConfig *folder, const char *path);

/* An empty array of Output that frees their names. */
GArray *config_outputs_new(void);

/*
 * Appends an output given as keys and values ("name", "a.jpg", "max", "320", NULL), checked by the
 * same table as a file's. For the command line and job lists: the name is taken as it is.
 */
bool config_add_output(GArray *outputs, const char *const *keys_and_values, GError **error);

Recipe config_recipe(const Config *config, const Treatment *treatment);
