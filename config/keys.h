/* The one table of keys, which drives parsing, defaults and errors. */
#pragma once

#include "config/quantity.h"

#include <stdint.h>

/* Where a key may stand, and so which struct its offset is in. */
typedef enum {
    SECTION_TOP,       /* Config */
    SECTION_LIMITS,    /* Limits */
    SECTION_FOLDER,    /* FolderConfig */
    SECTION_RULE,      /* Treatment */
    SECTION_TREATMENT, /* Treatment, of a folder or of a rule */
    SECTION_OUTPUT,    /* Output */
    SECTION_COUNT,
} Section;

/* The structs that one mapping fills; NULL for the sections that it may not hold. */
typedef struct {
    void *of[SECTION_COUNT];
} Targets;

typedef enum {
    /* Single values */
    TYPE_UINT32,
    TYPE_INT64,
    TYPE_DOUBLE,
    TYPE_BOOL,
    TYPE_CHOICE,
    TYPE_TEXT,
    TYPE_PATH,
    TYPE_CMYK_PROFILE,
    TYPE_ENCODING,
    TYPE_PAPER,
    /* Lists and mappings */
    TYPE_GLOBS,
    TYPE_COMMAND,
    TYPE_LIMITS,
    TYPE_FOLDERS,
    TYPE_OUTPUTS,
    TYPE_RULES,
} ValueType;

typedef struct {
    const char *name;
    size_t offset;
    Section section;
    ValueType type;
    const char *fallback; /* the default, as a user would write it */
    const Measure *measure;
    const char *least, *most;
    const char *word; /* may stand for the number, as "auto" does; or for no path */
    int64_t word_value;
    const char *choices[3]; /* in the order of the enum */
    bool required;
    bool needs_print;
} Key;

enum { KEY_COUNT = 40 };
extern const Key KEYS[KEY_COUNT];

/* The error says where the key belongs, or which valid one is nearest. */
const Key *key_find(const Targets *targets, const char *name, GError **error);

void *key_field(const Key *key, const Targets *targets);
