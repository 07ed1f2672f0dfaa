/* Reads each type of single value. */
#include "config/values.h"

#include "config/mistake.h"
#include "config/paper.h"

#include <lcms2.h>
#include <math.h>
#include <string.h>

static const char *const YES[] = {"true", "yes", "on", "y", NULL};
static const char *const NO[] = {"false", "no", "off", "n", NULL};

static bool is_one_of(const char *text, const char *const *words)
{
    g_autofree char *folded = g_strstrip(text_fold(text));
    return g_strv_contains(words, folded);
}

static bool is_keys_word(const Key *key, const char *text)
{
    const char *const word[] = {key->word, NULL};
    return is_one_of(text, g_strcmp0(key->word, "off") == 0 ? NO : word);
}

static bool parse_in_range(const Key *key, const char *text, double *value, GError **error)
{
    double least = 0;
    double most = 0;
    quantity_parse(key->measure, key->least, &least);
    quantity_parse(key->measure, key->most, &most);
    if (!quantity_parse(key->measure, text, value)) {
        return mistake(error, "\"%s\" is not %s%s%s", text, key->measure->wanted,
                       key->word != NULL ? "; nor is it " : "", key->word != NULL ? key->word : "");
    }
    return (*value >= least && *value <= most) ||
           mistake(error, "\"%s\" is out of range; use %s to %s", text, key->least, key->most);
}

static bool set_number(const Key *key, void *field, const char *text, GError **error)
{
    double value = 0;
    bool is_word = is_keys_word(key, text);
    if (!is_word && !parse_in_range(key, text, &value, error)) {
        return false;
    }
    int64_t whole = is_word ? key->word_value : llround(value);
    if (key->type == TYPE_DOUBLE) {
        *(double *)field = value;
    } else if (key->type == TYPE_INT64) {
        *(int64_t *)field = whole;
    } else {
        *(uint32_t *)field = (uint32_t)whole;
    }
    return true;
}

static bool set_bool(bool *field, const char *text, GError **error)
{
    *field = is_one_of(text, YES);
    return *field || is_one_of(text, NO) || mistake(error, "\"%s\" is not true or false", text);
}

static bool set_choice(const Key *key, unsigned *field, const char *text, GError **error)
{
    for (unsigned i = 0; key->choices[i] != NULL; i++) {
        if (is_one_of(text, (const char *const[]){key->choices[i], NULL})) {
            *field = i;
            return true;
        }
    }
    g_autofree char *choices = g_strjoinv(" or ", (char **)key->choices);
    return mistake(error, "\"%s\" is not %s", text, choices);
}

char *value_path(const char *text, const char *directory, GError **error)
{
    if (g_str_equal(text, "~") || g_str_has_prefix(text, "~/")) {
        return g_canonicalize_filename(text + 1 + strspn(text + 1, "/"), g_get_home_dir());
    }
    if (*text == '~' || *text == '$') {
        mistake(error, "\"%s\" is not expanded, as only ~/ is; write the path in full", text);
    } else if (strchr(text, '\\') != NULL || strstr(text, "://") != NULL) {
        mistake(error, "\"%s\" is not a path on this machine; mount the share, and name its folder",
                text);
    } else if (g_regex_match_simple("[[:cntrl:]]", text, 0, 0)) {
        mistake(error, "the path has a tab or a line break in it");
    } else {
        return g_canonicalize_filename(text, directory);
    }
    return NULL;
}

/* Takes `text`, which is NULL after an error. */
static bool replace_text(char **field, char *text)
{
    g_free(*field);
    *field = text;
    return text != NULL;
}

static bool check_cmyk_profile(const char *path, GError **error)
{
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        return mistake(error, "there is no file %s", path);
    }
    cmsHPROFILE profile = cmsOpenProfileFromFile(path, "r");
    if (profile == NULL) {
        return mistake(error, "%s cannot be read as an ICC profile", path);
    }
    bool fits = cmsGetColorSpace(profile) == cmsSigCmykData &&
                cmsGetDeviceClass(profile) != cmsSigLinkClass && cmsIsTag(profile, cmsSigAToB0Tag);
    cmsCloseProfile(profile);
    return fits || mistake(error, "%s is an ICC profile, but not one of a CMYK press", path);
}

static bool check_encoding(const char *name, GError **error)
{
    static const char ascii[] = "a/1.jpg";
    g_autofree char *decoded = g_convert(ascii, -1, "UTF-8", name, NULL, NULL, NULL);
    return g_strcmp0(decoded, ascii) == 0 ||
           mistake(error, "\"%s\" is not an encoding for file names, as CP932 and CP1252 are",
                   name);
}

static bool set_field(const Key *key, void *field, const char *text, const char *directory,
                      GError **error)
{
    if (*text == '\0') {
        return mistake(error, "the value is empty");
    }
    switch (key->type) {
    case TYPE_BOOL:
        return set_bool(field, text, error);
    case TYPE_CHOICE:
        return set_choice(key, field, text, error);
    case TYPE_TEXT:
        return replace_text(field, g_strdup(text));
    case TYPE_PATH:
        return is_keys_word(key, text) || replace_text(field, value_path(text, directory, error));
    case TYPE_CMYK_PROFILE:
        return replace_text(field, value_path(text, directory, error)) &&
               check_cmyk_profile(*(char **)field, error);
    case TYPE_ENCODING:
        return check_encoding(text, error) && replace_text(field, g_strdup(text));
    case TYPE_PAPER:
        return paper_parse(text, field, error);
    default:
        return set_number(key, field, text, error);
    }
}

bool value_set(const Key *key, const Targets *targets, const char *text, const char *directory,
               GError **error)
{
    bool set = set_field(key, key_field(key, targets), text, directory, error);
    if (!set) {
        g_prefix_error(error, "%s: ", key->name);
    }
    return set;
}

void values_set_defaults(const Targets *targets)
{
    for (const Key *key = KEYS; key < KEYS + KEY_COUNT; key++) {
        if (targets->of[key->section] != NULL && key->fallback != NULL) {
            value_set(key, targets, key->fallback, NULL, NULL);
        }
    }
}
