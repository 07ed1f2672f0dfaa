/* Walks a YAML document, filling in the settings by the table of keys. */
#include "config/document.h"
#include "config/glob.h"
#include "config/layout.h"
#include "config/mistake.h"
#include "config/settings.h"
#include "config/template.h"
#include "config/values.h"

#include <errno.h>

enum { LARGEST_FILE = 1 << 20 };

typedef struct {
    const char *file;      /* as errors name it */
    const char *directory; /* where relative paths start */
    yaml_document_t *document;
    GHashTable *lines; /* from each path in the settings to its line */
    GError **error;
} Loader;

typedef bool (*ItemReader)(Loader *loader, const yaml_node_t *item, void *parent);

static bool read_mapping(Loader *loader, const yaml_node_t *node, const Targets *targets,
                         bool given[KEY_COUNT]);

static bool blame(Loader *loader, const yaml_node_t *node)
{
    return mistake_locate(loader->error, loader->file, node->start_mark.line + 1);
}

#define REFUSE(loader, node, ...) (mistake((loader)->error, __VA_ARGS__), blame(loader, node))

/* NULL for a list or a mapping. */
static const char *text_of(const yaml_node_t *node)
{
    return node->type == YAML_SCALAR_NODE ? (const char *)node->data.scalar.value : NULL;
}

static bool is_null(const yaml_node_t *node)
{
    static const char *const spellings[] = {"", "~", "null", "Null", "NULL", NULL};
    return text_of(node) != NULL && node->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
           g_strv_contains(spellings, text_of(node));
}

/* A lone item counts as a list of one. */
static bool read_list(Loader *loader, const yaml_node_t *node, ItemReader read, void *parent)
{
    if (node->type != YAML_SEQUENCE_NODE) {
        return read(loader, node, parent);
    }
    for (const yaml_node_item_t *item = node->data.sequence.items.start;
         item < node->data.sequence.items.top; item++) {
        if (!read(loader, yaml_document_get_node(loader->document, *item), parent)) {
            return false;
        }
    }
    return true;
}

static bool read_word(Loader *loader, const yaml_node_t *node, void *builder)
{
    if (text_of(node) == NULL) {
        return REFUSE(loader, node, "expected a word; put one that has [ ] { } or : in quotes");
    }
    g_strv_builder_add(builder, text_of(node));
    return true;
}

static bool read_words(Loader *loader, const yaml_node_t *node, GStrv *words)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    bool read = read_list(loader, node, read_word, builder);
    g_strfreev(*words);
    *words = g_strv_builder_end(builder);
    return read;
}

static bool read_ignore(Loader *loader, const yaml_node_t *node, FolderConfig *folder)
{
    if (!read_words(loader, node, &folder->ignore)) {
        return false;
    }
    if (folder->ignore[0] == NULL) {
        return true;
    }
    folder->ignorer = glob_compile((const char *const *)folder->ignore, loader->error);
    return folder->ignorer != NULL || blame(loader, node);
}

static bool read_command(Loader *loader, const yaml_node_t *node, GStrv *command)
{
    if (text_of(node) != NULL && strchr(text_of(node), ' ') != NULL) {
        return REFUSE(loader, node,
                      "on_done: no shell splits this; write a list, such as [logger, -t, photos]");
    }
    if (!read_words(loader, node, command)) {
        return false;
    }
    g_autofree char *program = (*command)[0];
    if (program == NULL || strchr(program, '/') == NULL) {
        g_steal_pointer(&program);
        return true;
    }
    char *path = value_path(program, loader->directory, loader->error);
    (*command)[0] = path != NULL ? path : g_steal_pointer(&program);
    return path != NULL || blame(loader, node);
}

static bool read_output(Loader *loader, const yaml_node_t *node, void *list)
{
    GArray *outputs = list;
    Output *output = outputs_add_default(outputs);
    bool given[KEY_COUNT] = {false};
    if (!read_mapping(loader, node, &(Targets){{[SECTION_OUTPUT] = output}}, given)) {
        return false;
    }
    g_autofree char *as_typed = output->name;
    output->name = g_utf8_normalize(as_typed, -1, G_NORMALIZE_NFC);
    if (!template_check(output->name, loader->error) ||
        !outputs_check_last(outputs, given, loader->error)) {
        return blame(loader, node);
    }
    for (const Output *earlier = &g_array_index(outputs, Output, 0); earlier < output; earlier++) {
        if (templates_collide(earlier->name, output->name)) {
            return REFUSE(loader, node, "two outputs would get the same name: \"%s\" and \"%s\"",
                          earlier->name, output->name);
        }
    }
    return true;
}

static bool read_rule(Loader *loader, const yaml_node_t *node, void *folder)
{
    Treatment *rule = config_add_rule(folder);
    Targets targets = {{[SECTION_RULE] = rule, [SECTION_TREATMENT] = rule}};
    if (!read_mapping(loader, node, &targets, (bool[KEY_COUNT]){false})) {
        return false;
    }
    rule->matcher = glob_compile((const char *const[]){rule->match, NULL}, loader->error);
    return rule->matcher != NULL || blame(loader, node);
}

static bool read_folder(Loader *loader, const yaml_node_t *node, void *config)
{
    FolderConfig *folder = config_add_folder(config);
    Targets targets = {{[SECTION_FOLDER] = folder, [SECTION_TREATMENT] = &folder->treatment}};
    if (!read_mapping(loader, node, &targets, (bool[KEY_COUNT]){false})) {
        return false;
    }
    if (folder->originals == NULL) {
        folder->originals = g_canonicalize_filename("../originals", folder->outbox);
    }
    return true;
}

static bool read_single(Loader *loader, const Key *key, const yaml_node_t *node,
                        const Targets *targets)
{
    if (text_of(node) == NULL) {
        return REFUSE(loader, node, "%s: expected one value; put one that has [ ] or { } in quotes",
                      key->name);
    }
    if (!value_set(key, targets, text_of(node), loader->directory, loader->error)) {
        return blame(loader, node);
    }
    if (key->type == TYPE_PATH) {
        g_hash_table_insert(loader->lines, *(char **)key_field(key, targets),
                            GSIZE_TO_POINTER(node->start_mark.line + 1));
    }
    return true;
}

static bool read_value(Loader *loader, const Key *key, const yaml_node_t *node,
                       const Targets *targets)
{
    void *owner = targets->of[key->section];
    void *field = key_field(key, targets);
    bool is_empty_list = node->type == YAML_SEQUENCE_NODE &&
                         node->data.sequence.items.start == node->data.sequence.items.top;
    if (is_empty_list && (key->type == TYPE_FOLDERS || key->type == TYPE_OUTPUTS)) {
        return REFUSE(loader, node, "%s: the list is empty", key->name);
    }
    switch (key->type) {
    case TYPE_GLOBS:
        return read_ignore(loader, node, owner);
    case TYPE_COMMAND:
        return read_command(loader, node, field);
    case TYPE_LIMITS:
        return read_mapping(loader, node, &(Targets){{[SECTION_LIMITS] = field}},
                            (bool[KEY_COUNT]){false});
    case TYPE_FOLDERS:
        return read_list(loader, node, read_folder, owner);
    case TYPE_RULES:
        return read_list(loader, node, read_rule, owner);
    case TYPE_OUTPUTS:
        g_array_unref(*(GArray **)field);
        *(GArray **)field = config_outputs_new();
        return read_list(loader, node, read_output, *(GArray **)field);
    default:
        return read_single(loader, key, node, targets);
    }
}

/* Finds each key's value, by row of KEYS. */
static bool sort_pairs(Loader *loader, const yaml_node_t *node, const Targets *targets,
                       const yaml_node_t *values[KEY_COUNT])
{
    if (node->type != YAML_MAPPING_NODE) {
        return REFUSE(loader, node, "expected \"key: value\" here, with a space after the colon");
    }
    for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
         pair < node->data.mapping.pairs.top; pair++) {
        const yaml_node_t *name = yaml_document_get_node(loader->document, pair->key);
        if (text_of(name) == NULL) {
            return REFUSE(loader, name, "a key must be a word");
        }
        const Key *key = key_find(targets, text_of(name), loader->error);
        if (key == NULL) {
            return blame(loader, name);
        }
        if (values[key - KEYS] != NULL) {
            return REFUSE(loader, name, "the key \"%s\" is given twice; it is also on line %zu",
                          key->name, values[key - KEYS]->start_mark.line + 1);
        }
        values[key - KEYS] = yaml_document_get_node(loader->document, pair->value);
    }
    return true;
}

/* A key that is null keeps its default. */
static bool read_mapping(Loader *loader, const yaml_node_t *node, const Targets *targets,
                         bool given[KEY_COUNT])
{
    const yaml_node_t *values[KEY_COUNT] = {NULL};
    if (!sort_pairs(loader, node, targets, values)) {
        return false;
    }
    for (size_t i = 0; i < KEY_COUNT; i++) {
        given[i] = values[i] != NULL && !is_null(values[i]);
        if (given[i] && !read_value(loader, &KEYS[i], values[i], targets)) {
            return false;
        }
        if (!given[i] && KEYS[i].required && targets->of[KEYS[i].section] != NULL) {
            return REFUSE(loader, values[i] != NULL ? values[i] : node, "\"%s\" is missing",
                          KEYS[i].name);
        }
    }
    return true;
}

static bool read_config(Loader *loader, Config *config)
{
    const yaml_node_t *root = yaml_document_get_root_node(loader->document);
    if (root == NULL) {
        mistake(loader->error, "the file has no settings; `plainjpg init` writes a starter");
        return mistake_locate(loader->error, loader->file, 1);
    }
    if (!read_mapping(loader, root, &(Targets){{[SECTION_TOP] = config}},
                      (bool[KEY_COUNT]){false})) {
        return false;
    }
    const char *culprits[2] = {NULL};
    if (layout_check(config, culprits, loader->error)) {
        return true;
    }
    size_t one = GPOINTER_TO_SIZE(g_hash_table_lookup(loader->lines, culprits[0]));
    size_t other = GPOINTER_TO_SIZE(g_hash_table_lookup(loader->lines, culprits[1]));
    return mistake_locate(loader->error, loader->file, MAX(one, other));
}

static Config *parse(const char *file, bool on_disk, const char *bytes, size_t size, GError **error)
{
    g_autofree char *path = g_canonicalize_filename(file, NULL);
    g_autofree char *directory = g_path_get_dirname(path);
    g_autoptr(GHashTable) lines = g_hash_table_new(NULL, NULL);
    g_auto(yaml_document_t) document = {0};
    Loader loader = {file, directory, &document, lines, error};

    g_autoptr(Config) config = config_new();
    config->path = on_disk ? g_strdup(path) : NULL;
    bool read = document_parse(file, bytes, size, &document, error) && read_config(&loader, config);
    return read ? g_steal_pointer(&config) : NULL;
}

Config *config_load(const char *path, GError **error)
{
    g_autofree char *bytes = g_malloc(LARGEST_FILE + 1);
    FILE *stream = fopen(path, "re");
    size_t size = stream != NULL ? fread(bytes, 1, LARGEST_FILE + 1, stream) : 0;
    int failure = stream == NULL || ferror(stream) ? errno : size > LARGEST_FILE ? EFBIG : 0;
    if (stream != NULL) {
        fclose(stream);
    }
    if (failure != 0) {
        mistake(error, "%s: %s", path, g_strerror(failure));
        return NULL;
    }
    return parse(path, true, bytes, size, error);
}

Config *config_for_directory(const char *directory, GError **error)
{
    g_autofree char *path = g_build_filename(directory, CONFIG_FILE_NAME, NULL);
    if (g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK)) {
        return config_load(path, error);
    }
    return parse(path, false, config_starter(), strlen(config_starter()), error);
}
