/* Decodes, cleans, compares and numbers names. */
#include "watcher/files/names.h"

#include "watcher/files/beneath.h"

#include <limits.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    LONGEST_EXTENSION = 16,
    LONGEST_COPY_SUFFIX = sizeof " (4294967295)",
};

static char *decode_part(const char *part, const char *encoding)
{
    g_autofree char *decoded = g_utf8_validate(part, -1, NULL)
                                   ? NULL
                                   : g_convert(part, -1, "UTF-8", encoding, NULL, NULL, NULL);
    g_autofree char *valid = g_utf8_make_valid(decoded ? decoded : part, -1);
    return g_utf8_normalize(valid, -1, G_NORMALIZE_NFC);
}

char *name_decode(const char *path, const char *encoding)
{
    if (g_str_is_ascii(path)) {
        return g_strdup(path);
    }
    g_auto(GStrv) parts = g_strsplit(path, "/", -1);
    for (char **part = parts; *part != NULL; part++) {
        g_autofree char *raw = *part;
        *part = decode_part(raw, encoding);
    }
    return g_strjoinv("/", parts);
}

/* Cuts UTF-8 to at most `size` bytes. */
static void shorten(char *text, size_t size)
{
    if (strlen(text) > size) {
        *g_utf8_find_prev_char(text, text + size + 1) = '\0';
    }
}

static bool is_device_name(const char *name)
{
    g_autofree char *base = g_strchomp(g_ascii_strup(name, (gssize)strcspn(name, ".")));
    bool is_port = (g_str_has_prefix(base, "COM") || g_str_has_prefix(base, "LPT")) &&
                   g_ascii_isdigit(base[3]) && base[4] == '\0';
    static const char *const devices[] = {"CON", "PRN", "AUX", "NUL", "CLOCK$", NULL};
    return is_port || g_strv_contains(devices, base);
}

static char *clean_part(const char *part)
{
    GString *clean = g_string_new(is_device_name(part) ? "_" : "");
    for (const char *at = part; *at != '\0'; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        bool is_illegal = g_unichar_iscntrl(character) || strchr("\\:*?\"<>|", *at) != NULL;
        g_string_append_unichar(clean, is_illegal ? '_' : character);
    }
    g_autofree char *legal = g_string_free(clean, false);
    char *fitted = name_numbered(legal, 1, 0);
    /* Windows drops a dot or space from the end, and a dot at the start hides the file. */
    char *last = fitted + strlen(fitted) - 1;
    if (*last == '.' || *last == ' ') {
        *last = '_';
    }
    if (*fitted == '.') {
        *fitted = '_';
    }
    return fitted;
}

char *name_clean(const char *path)
{
    g_auto(GStrv) parts = g_strsplit(path, "/", -1);
    GString *clean = g_string_new(NULL);
    for (char **part = parts; *part != NULL; part++) {
        if (**part != '\0' && !g_str_equal(*part, ".") && !g_str_equal(*part, "..")) {
            g_autofree char *name = clean_part(*part);
            g_string_append_printf(clean, "%s%s", clean->len > 0 ? "/" : "", name);
        }
    }
    return g_string_free(clean, false);
}

uint64_t name_key(const char *name)
{
    g_autofree char *folded = NULL;
    if (g_str_is_ascii(name) || !g_utf8_validate(name, -1, NULL)) {
        folded = g_ascii_strdown(name, -1);
    } else {
        g_autofree char *composed = g_utf8_normalize(name, -1, G_NORMALIZE_NFC);
        folded = g_utf8_casefold(composed, -1);
    }
    return XXH3_64bits(folded, strlen(folded));
}

NameParts name_split(const char *path)
{
    const char *name = path_name(path);
    const char *dot = strrchr(name, '.');
    if (dot == NULL || dot == name || dot[1] == '\0' || strlen(dot + 1) > LONGEST_EXTENSION) {
        return (NameParts){path_parent(path), g_strdup(name), g_strdup("")};
    }
    return (NameParts){path_parent(path), g_strndup(name, (size_t)(dot - name)), g_strdup(dot + 1)};
}

void name_parts_clear(NameParts *parts)
{
    g_free(parts->dir);
    g_free(parts->stem);
    g_free(parts->ext);
}

char *name_without_extension(const char *path)
{
    g_auto(NameParts) parts = name_split(path);
    return path_join(parts.dir, parts.stem);
}

char *name_today(void)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    return g_date_time_format(now, "%F");
}

char *name_expand(const char *template, NameFields fields, size_t spare)
{
    g_autofree char *stem = g_strdup(fields.stem);
    fields.stem = stem;
    for (;;) {
        char *path = template_expand(template, &fields);
        if (strlen(path_name(path)) + spare <= NAME_MAX || g_utf8_strlen(stem, -1) <= 1) {
            return path;
        }
        g_free(path);
        shorten(stem, MIN(strlen(stem) - 1, NAME_MAX));
    }
}

char *name_numbered(const char *name, uint32_t copy, size_t spare)
{
    g_auto(NameParts) parts = name_split(name);
    g_autofree char *number = copy > 1 ? g_strdup_printf(" (%u)", copy) : g_strdup("");
    g_autofree char *tail = g_strconcat(number, *parts.ext ? "." : "", parts.ext, NULL);
    shorten(parts.stem, NAME_MAX - spare - strlen(tail));
    return g_strconcat(parts.stem, tail, NULL);
}

char *name_numbered_folder(const char *name, uint32_t copy)
{
    if (copy == 1) {
        return g_strdup(name);
    }
    g_autofree char *stem = g_strdup(name);
    shorten(stem, NAME_MAX - LONGEST_COPY_SUFFIX);
    return g_strdup_printf("%s (%u)", stem, copy);
}

uint32_t name_free_copy(bool (*is_taken)(uint32_t copy, void *context), void *context)
{
    uint32_t taken = 0, vacant = 1;
    while (vacant <= UINT32_MAX / 2 && is_taken(vacant, context)) {
        taken = vacant;
        vacant *= 2;
    }
    while (vacant - taken > 1) {
        uint32_t middle = taken + (vacant - taken) / 2;
        *(is_taken(middle, context) ? &taken : &vacant) = middle;
    }
    return vacant;
}
