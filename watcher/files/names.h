/* File names: from the bytes that a writer chose to ones that every PC in the shop can open. */
#pragma once

#include "config/template.h"

/* NFC UTF-8. Each part of the path that is not UTF-8 already is read in `encoding`. */
char *name_decode(const char *path, const char *encoding);

/* Makes each part of a decoded path legal on Windows, and drops any "", "." or "..". */
char *name_clean(const char *path);

/* Equal for names that Windows takes to be the same. */
uint64_t name_key(const char *name);

/* A clean path in the parts that templates use. */
typedef struct {
    char *dir, *stem, *ext;
} NameParts;

NameParts name_split(const char *path);
void name_parts_clear(NameParts *parts);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(NameParts, name_parts_clear)

char *name_without_extension(const char *path);

/* For {date}. */
char *name_today(void);

/* template_expand(), with the stem shortened until the name fits with `spare` bytes to spare. */
char *name_expand(const char *template, NameFields fields, size_t spare);

/* "NAME.EXT" for copy 1, then "NAME (2).EXT", fitted likewise. */
char *name_numbered(const char *name, uint32_t copy, size_t spare);

/* "NAME" for copy 1, then "NAME (2)": a dot in a folder's name starts no extension. */
char *name_numbered_folder(const char *name, uint32_t copy);

/*
 * A copy number that is not taken: 1, or one whose predecessor is. It takes a logarithmic number
 * of tries, since a scanner may give ten thousand scans one name.
 */
uint32_t name_free_copy(bool (*is_taken)(uint32_t copy, void *context), void *context);
