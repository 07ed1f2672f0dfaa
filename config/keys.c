/* Every key, and the help for one that is mistyped or misplaced. */
#include "config/keys.h"

#include "config/config.h"
#include "config/mistake.h"

#include <string.h>

#define TOP(name, field) name, offsetof(Config, field), SECTION_TOP
#define LIMIT(name, field) name, offsetof(Limits, field), SECTION_LIMITS
#define FOLDER(field) #field, offsetof(FolderConfig, field), SECTION_FOLDER
#define RULE(field) #field, offsetof(Treatment, field), SECTION_RULE
#define TREATMENT(field) #field, offsetof(Treatment, field), SECTION_TREATMENT
#define OUTPUT(name, field) name, offsetof(Output, field), SECTION_OUTPUT

#define NUMBER(unit, from, to) .measure = &MEASURE_##unit, .least = (from), .most = (to)
#define TIME(from) NUMBER(TIME, from, "36500d")
#define OR(text, value) .word = (text), .word_value = (value)

/* Keys are applied in this order, so `rules` comes after all that a rule inherits. */
const Key KEYS[] = {
    {TOP("workers", workers), TYPE_UINT32, "auto", NUMBER(COUNT, "1", "256"), OR("auto", 0)},
    {TOP("queue", queue), TYPE_UINT32, "1024", NUMBER(COUNT, "1", "1000000")},
    {TOP("language", language), TYPE_CHOICE, .choices = {"en", "ja"}},
    {TOP("state", state), .type = TYPE_PATH},
    {TOP("reports", reports), TYPE_PATH, .word = "off"},
    {TOP("limits", limits), .type = TYPE_LIMITS},
    {TOP("folders", folders), TYPE_FOLDERS, .required = true},

    {LIMIT("file_size", file_size), TYPE_INT64, "4GB", NUMBER(BYTES, "100B", "100TB")},
    {LIMIT("megapixels", pixels), TYPE_INT64, "1000", NUMBER(MEGAPIXELS, "0.001", "1000000")},
    {LIMIT("pages", pages), TYPE_UINT32, "2000", NUMBER(COUNT, "1", "1000000")},
    {LIMIT("time", time_us), TYPE_INT64, "2m", TIME("1ms")},
    {LIMIT("memory", memory), TYPE_INT64, "4GB", NUMBER(BYTES, "1MB", "100TB")},

    {FOLDER(inbox), TYPE_PATH, .required = true},
    {FOLDER(outbox), TYPE_PATH, .required = true},
    {FOLDER(quarantine), TYPE_PATH, .required = true},
    {FOLDER(originals), .type = TYPE_PATH},
    {FOLDER(keep_originals), TYPE_INT64, "forever", TIME("0s"), OR("forever", TIME_FOREVER)},
    {FOLDER(quiet), TYPE_INT64, "15s", TIME("0s")},
    {FOLDER(linger), TYPE_INT64, "30s", TIME("0s")},
    {FOLDER(give_up), TYPE_INT64, "10m", TIME("0s")},
    {FOLDER(orders), TYPE_INT64, "2m", TIME("0s"), OR("off", TIME_FOREVER)},
    {FOLDER(poll), TYPE_INT64, "auto", TIME("10ms"), OR("auto", 0)},
    {FOLDER(filename_encoding), TYPE_ENCODING, .fallback = "CP932"},
    {FOLDER(ignore), .type = TYPE_GLOBS},
    {FOLDER(on_done), .type = TYPE_COMMAND},

    {RULE(match), TYPE_TEXT, .required = true},
    {TREATMENT(dpi), TYPE_UINT32, "300", NUMBER(DPI, "10", "4800")},
    {TREATMENT(raw), TYPE_CHOICE, "preview", .choices = {"preview", "develop"}},
    {TREATMENT(cmyk_profile), .type = TYPE_CMYK_PROFILE},
    {TREATMENT(outputs), .type = TYPE_OUTPUTS},
    {FOLDER(rules), .type = TYPE_RULES},

    {OUTPUT("name", name), TYPE_TEXT, .required = true},
    {OUTPUT("quality", spec.quality), TYPE_UINT32, "92", NUMBER(COUNT, "1", "100")},
    {OUTPUT("max", spec.max), TYPE_UINT32, NUMBER(PIXELS, "1", "65500")},
    {OUTPUT("print", spec.paper), .type = TYPE_PAPER},
    {OUTPUT("fit", spec.fit), TYPE_CHOICE, "fill", .choices = {"fill", "pad"}, .needs_print = true},
    {OUTPUT("dpi", spec.dpi), TYPE_UINT32, "300", NUMBER(DPI, "10", "4800"), .needs_print = true},
    {OUTPUT("bleed", spec.bleed_mm), TYPE_DOUBLE, "0mm", NUMBER(LENGTH, "0mm", "50mm"),
     .needs_print = true},
    {OUTPUT("max_bytes", spec.max_bytes), TYPE_INT64, NUMBER(BYTES, "100B", "100TB")},
    {OUTPUT("exif", spec.exif), TYPE_BOOL, .fallback = "true"},
};

static const char *const PLACES[SECTION_COUNT] = {
    [SECTION_TOP] = "at the top level", [SECTION_LIMITS] = "under \"limits\"",
    [SECTION_FOLDER] = "in a folder",   [SECTION_TREATMENT] = "in a folder or a rule",
    [SECTION_RULE] = "in a rule",       [SECTION_OUTPUT] = "in an output",
};

/* Levenshtein's distance. */
static size_t edit_distance(const char *typed, const char *known)
{
    size_t length = strlen(known);
    g_autofree size_t *row = g_new0(size_t, length + 1);
    for (size_t j = 0; j <= length; j++) {
        row[j] = j;
    }
    for (const char *letter = typed; *letter != '\0'; letter++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replaced = diagonal + (*letter != known[j - 1]);
            diagonal = row[j];
            row[j] = MIN(replaced, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

static const char *nearest_name(const Targets *targets, const char *name)
{
    g_autofree char *typed = text_fold(name);
    const char *nearest = "";
    double least = G_MAXDOUBLE;
    for (const Key *key = KEYS; key < KEYS + KEY_COUNT; key++) {
        double share_changed =
            (double)edit_distance(typed, key->name) / (double)MAX(strlen(typed), strlen(key->name));
        if (targets->of[key->section] != NULL && share_changed < least) {
            least = share_changed;
            nearest = key->name;
        }
    }
    return nearest;
}

const Key *key_find(const Targets *targets, const char *name, GError **error)
{
    const Key *elsewhere = NULL;
    for (const Key *key = KEYS; key < KEYS + KEY_COUNT; key++) {
        if (g_str_equal(key->name, name)) {
            if (targets->of[key->section] != NULL) {
                return key;
            }
            elsewhere = elsewhere != NULL ? elsewhere : key;
        }
    }
    if (elsewhere != NULL) {
        mistake(error, "the key \"%s\" belongs %s, not here", name, PLACES[elsewhere->section]);
    } else {
        mistake(error, "unknown key \"%s\"; did you mean \"%s\"?", name,
                nearest_name(targets, name));
    }
    return NULL;
}

void *key_field(const Key *key, const Targets *targets)
{
    return (char *)targets->of[key->section] + key->offset;
}
