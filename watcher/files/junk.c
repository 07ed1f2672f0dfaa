/* The built-in lists of names. All are matched in any letter case. */
#include "watcher/files/junk.h"

#include "watcher/files/beneath.h"
#include "watcher/files/names.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <unistd.h>

static const char *const litter[] = {
    "._*", ".ds_store", "thumbs.db", "ehthumbs.db", "desktop.ini", "icon\r", ".nomedia", NULL,
};

/* Folders of thumbnails, which their makers make again. */
static const char *const caches[] = {"@eadir", ".thumbnails", NULL};

static const char *const holders_of_litter[] = {"__macosx", NULL};

static const char *const not_for_us[] = {
    ".*",
    "~$*",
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
    return matches_any(litter, name) || matches_any(caches, name) ||
           matches_any(holders_of_litter, name);
}

static void remove_litter_and_folders(int parent, const char *name)
{
    AUTO_CLOSE int fd = open_directory_beneath(parent, name);
    g_autoptr(DIR) listing = fd >= 0 ? list_directory(fd) : NULL;
    for (struct dirent *entry; listing != NULL && (entry = next_entry(listing));) {
        if (entry->d_type == DT_DIR && !junk_is_litter(entry->d_name)) {
            remove_litter_and_folders(fd, entry->d_name);
        } else {
            junk_remove_litter(fd, entry);
        }
    }
    unlinkat(parent, name, AT_REMOVEDIR);
}

void junk_remove_litter(int directory, const struct dirent *entry)
{
    const char *name = entry->d_name;
    if (matches_any(entry->d_type == DT_DIR ? caches : litter, name)) {
        remove_tree(directory, name);
    } else if (matches_any(holders_of_litter, name)) {
        remove_litter_and_folders(directory, name);
    }
}

bool junk_is_ignored(const FolderConfig *folder, const char *path, bool is_directory)
{
    /* Decoded first: the second byte of a CP932 character may be "~". */
    g_autofree char *decoded = name_decode(path, folder->filename_encoding);
    g_auto(GStrv) names = g_strsplit(decoded, "/", -1);
    for (char **name = names; *name != NULL; name++) {
        if (junk_is_litter(*name) || matches_any(not_for_us, *name)) {
            return true;
        }
    }
    /* It ends a file's temporary name; after a folder's, it is Japanese for "and later". */
    return (!is_directory && g_str_has_suffix(decoded, "~")) || config_ignores(folder, decoded);
}

bool sidecar_named(const char *path)
{
    return matches_any(sidecars, path_name(path));
}

/* Less its extension, if it has one. */
static char *shorter(const char *path)
{
    const char *dot = strrchr(path_name(path), '.');
    return dot != NULL ? g_strndup(path, (size_t)(dot - path)) : g_strdup(path);
}

uint64_t sidecar_key(const char *picture)
{
    g_autofree char *stem = shorter(picture);
    char *name = stem + (path_name(stem) - stem);
    /* An iPhone keeps the edits of IMG_0001 in IMG_O0001 and IMG_E0001. */
    if (fnmatch("IMG_[EO][0-9]*", name, FNM_CASEFOLD) == 0) {
        char *mark = name + strlen("IMG_");
        memmove(mark, mark + 1, strlen(mark));
    }
    return name_key(stem);
}

SidecarKeys sidecar_keys(const char *sidecar)
{
    g_autofree char *picture = g_str_has_suffix(sidecar, REASON_SUFFIX)
                                   ? g_strndup(sidecar, strlen(sidecar) - strlen(REASON_SUFFIX))
                                   : shorter(sidecar);
    bool is_video = fnmatch("*.mov", sidecar, FNM_CASEFOLD) == 0;
    return (SidecarKeys){sidecar_key(sidecar), sidecar_key(is_video ? sidecar : picture)};
}

void sidecars_note(GHashTable *pictures, const char *path)
{
    if (!sidecar_named(path)) {
        g_hash_table_add(pictures, GSIZE_TO_POINTER(sidecar_key(path)));
    }
}

bool sidecar_of_any(GHashTable *pictures, const char *path)
{
    if (!sidecar_named(path)) {
        return false;
    }
    SidecarKeys keys = sidecar_keys(path);
    return g_hash_table_contains(pictures, GSIZE_TO_POINTER(keys.near)) ||
           g_hash_table_contains(pictures, GSIZE_TO_POINTER(keys.far));
}
