/* The names under which the journal stores enums. */
#include "watcher/journal/names.h"

#define AS_NAME(name, ...) #name,

static const char *const states[] = {"staged", "unpacking", "published", "moving", "done", NULL};
static const char *const kinds[] = {"file", "zip", "sidecar", NULL};
static const char *const causes[] = {"", CAUSES(AS_NAME) NULL};
static const char *const note_names[] = {NOTES(AS_NAME) NULL};

static unsigned place_of(const char *const *names, const char *name, unsigned otherwise)
{
    for (unsigned i = 0; names[i] != NULL; i++) {
        if (g_strcmp0(names[i], name) == 0) {
            return i;
        }
    }
    return otherwise;
}

const char *state_name(RecordState state)
{
    return states[state];
}

RecordState state_named(const char *name)
{
    return place_of(states, name, RECORD_DONE);
}

const char *kind_name(RecordKind kind)
{
    return kinds[kind];
}

RecordKind kind_named(const char *name)
{
    return place_of(kinds, name, KIND_FILE);
}

const char *cause_name(Cause cause)
{
    return cause != CAUSE_NONE ? causes[cause] : NULL;
}

Cause cause_named(const char *name)
{
    return name != NULL ? place_of(causes, name, CAUSE_DAMAGED) : CAUSE_NONE;
}

char *notes_text(const Notes *notes)
{
    GString *text = g_string_new(NULL);
    for (Note note = 0; note < NOTE_COUNT; note++) {
        if (notes_have(notes, note)) {
            g_string_append_printf(text, "%s=%u ", note_names[note], notes->value[note]);
        }
    }
    return g_string_free(text, false);
}

Notes notes_from_text(const char *text)
{
    Notes notes = {0};
    g_auto(GStrv) words = g_strsplit_set(text, "= ", -1);
    for (char **word = words; word[0] != NULL && word[1] != NULL; word += 2) {
        unsigned note = place_of(note_names, word[0], NOTE_COUNT);
        if (note < NOTE_COUNT) {
            notes.present |= 1U << note;
            notes.value[note] = (uint32_t)g_ascii_strtoull(word[1], NULL, 10);
        }
    }
    return notes;
}
