/* Checks and fills in output names. */
#include "config/template.h"

#include "config/mistake.h"

#include <inttypes.h>
#include <string.h>

#define PAGE_FIELD "{page}"
#define PAGE_FORMAT "%03" PRIu32

/* One pass, so that a customer's file called "{date}" keeps its name. */
static GString *fill(const char *template, const NameFields *fields)
{
    g_autofree char *page = g_strdup_printf(PAGE_FORMAT, fields->page);
    const struct {
        const char *name, *value;
    } known[] = {
        {"{dir}", fields->dir},   {"{stem}", fields->stem}, {"{ext}", fields->ext},
        {"{date}", fields->date}, {PAGE_FIELD, page},
    };
    GString *name = g_string_new(NULL);
    for (const char *rest = template; *rest != '\0';) {
        size_t i = 0;
        while (i < G_N_ELEMENTS(known) && !g_str_has_prefix(rest, known[i].name)) {
            i++;
        }
        if (i < G_N_ELEMENTS(known)) {
            g_string_append(name, known[i].value);
            rest += strlen(known[i].name);
        } else {
            g_string_append_c(name, *rest++);
        }
    }
    return name;
}

static char *without_empty_parts(const char *path)
{
    g_auto(GStrv) parts = g_strsplit(path, "/", -1);
    GString *joined = g_string_new(NULL);
    for (char **part = parts; *part != NULL; part++) {
        if (**part == '\0' || g_str_equal(*part, ".")) {
            continue;
        }
        if (joined->len > 0) {
            g_string_append_c(joined, '/');
        }
        g_string_append(joined, g_str_equal(*part, "..") ? "_" : *part);
    }
    return g_string_free(joined, false);
}

char *template_expand(const char *template, const NameFields *fields)
{
    g_autoptr(GString) name = fill(template, fields);
    const char *extension = strrchr(template, '.');
    g_string_truncate(name, name->len - strlen(extension));
    if (fields->copy > 1) {
        g_string_append_printf(name, " (%" PRIu32 ")", fields->copy);
    }
    if (fields->pages > 1 && strstr(template, PAGE_FIELD) == NULL) {
        g_string_append_printf(name, "-" PAGE_FORMAT, fields->page);
    }
    g_string_append(name, extension);
    return without_empty_parts(name->str);
}

static const NameFields SAMPLE = {
    .dir = "", .stem = "IMG_0001", .ext = "HEIC", .date = "2027-01-31", .page = 1, .copy = 1};

bool template_check(const char *template, GError **error)
{
    static const struct {
        const char *pattern, *fault;
    } faults[] = {
        {"[{}]", "has an unknown field; the fields are {dir} {stem} {ext} {page} {date}"},
        {"\\\\", "has a backslash; put / between folders"},
        {"(^|/)\\.\\./", "leaves the outbox"},
        {"(^|/)\\.[^/]", "would be hidden, as it starts with a dot"},
        {"[:*?\"<>|[:cntrl:]]|[^/][. ]/", "is not a legal name on Windows"},
        {"(?<!\\.jpg|\\.jpeg)$", "must end in .jpg or .jpeg"},
    };
    if (g_path_is_absolute(template)) {
        return mistake(error, "\"%s\" leaves the outbox; drop the first /", template);
    }
    g_autoptr(GString) name = fill(template, &SAMPLE);
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        if (g_regex_match_simple(faults[i].pattern, name->str, G_REGEX_CASELESS, 0)) {
            return mistake(error, "\"%s\" %s", template, faults[i].fault);
        }
    }
    return true;
}

static char *folded_sample(const char *template, uint32_t pages)
{
    NameFields fields = SAMPLE;
    fields.pages = pages;
    g_autofree char *name = template_expand(template, &fields);
    return g_utf8_casefold(name, -1);
}

bool templates_collide(const char *one, const char *other)
{
    for (uint32_t pages = 1; pages <= 2; pages++) {
        g_autofree char *first = folded_sample(one, pages);
        g_autofree char *second = folded_sample(other, pages);
        if (g_str_equal(first, second)) {
            return true;
        }
    }
    return false;
}
