/* The built-in lists of names. All are matched in any letter case. */
#include "watcher/files/junk.h"

#include "watcher/files/beneath.h"
#include "watcher/files/names.h"

#include <fnmatch.h>

static const char *const litter[] = {
    "._*",      ".ds_store", "thumbs.db", "ehthumbs.db", "desktop.ini",
    "__macosx", "@eadir",    "icon\r",    NULL,
};

static const char *const not_for_us[] = {
    ".*",
    "~$*",
    "*~",
    "*.tmp",
    "*.temp",
    "*.part",
    "*.partial",
    "*.filepart",
    "*.crdownload",
    "*.download",
    "$recycle.bin",
    "#recycle",
    "@recycle",
    "lost+found",
    "system volume information",
    "*:zone.identifier",
    NULL,
};

static const char *const sidecars[] = {"*.aae", "*.xmp", "*.thm", "*.mov", ("*" REASON_SUFFIX),
                                       NULL};

static bool matches_any(const char *const *patterns, const char *name)
{
    for (; *patterns != NULL; patterns++) {
        if (fnmatch(*patterns, name, FNM_CASEFOLD) == 0) {
            return true;
        }
    }
    return false;
}

bool junk_is_litter(const char *name)
{
    return matches_any(litter, name);
}

bool junk_is_ignored(const FolderConfig *folder, const char *path)
{
    /* Decoded first: the second byte of a CP932 character may be "~". */
    g_autofree char *decoded = name_decode(path, folder->filename_encoding);
    g_auto(GStrv) names = g_strsplit(decoded, "/", -1);
    for (char **name = names; *name != NULL; name++) {
        if (junk_is_litter(*name) || matches_any(not_for_us, *name)) {
            return true;
        }
    }
    return config_ignores(folder, decoded);
}

bool sidecar_named(const char *path)
{
    return matches_any(sidecars, path_name(path));
}

uint64_t sidecar_key(const char *path)
{
    /* Up to the first dot, as there is both A.XMP and A.CR2.XMP. */
    size_t start = (size_t)(path_name(path) - path);
    g_autoptr(GString) key = g_string_new_len(path, (gssize)(start + strcspn(path + start, ".")));
    /* An iPhone keeps the edits of IMG_0001 in IMG_O0001 and IMG_E0001. */
    if (fnmatch("IMG_[EO][0-9]*", key->str + start, FNM_CASEFOLD) == 0) {
        g_string_erase(key, (gssize)(start + strlen("IMG_")), 1);
    }
    return name_key(key->str);
}

void sidecars_note(GHashTable *pictures, const char *path)
{
    if (!sidecar_named(path)) {
        g_hash_table_add(pictures, GSIZE_TO_POINTER(sidecar_key(path)));
    }
}

bool sidecar_of_any(GHashTable *pictures, const char *path)
{
    return sidecar_named(path) &&
           g_hash_table_contains(pictures, GSIZE_TO_POINTER(sidecar_key(path)));
}
