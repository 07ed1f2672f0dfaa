/* Decodes and sifts the names in a zip. */
#include "watcher/delivery/members.h"

#include "watcher/files/beneath.h"
#include "watcher/files/junk.h"
#include "watcher/files/names.h"

static char *member_path(const char *stored, const char *encoding)
{
    /* Decoded first: the second byte of a CP932 character may be a backslash. */
    g_autofree char *decoded = name_decode(stored, encoding);
    g_auto(GStrv) parts = g_strsplit_set(decoded, "/\\", -1);
    GString *path = g_string_new(NULL);
    for (char **part = parts; *part != NULL; part++) {
        if (strspn(*part, ".") < strlen(*part)) {
            g_string_append_printf(path, "%s%s", path->len > 0 ? "/" : "", *part);
        }
    }
    return g_string_free(path->len > 0 ? path : g_string_assign(path, "_"), false);
}

static void clear_member(void *member)
{
    g_free(((Member *)member)->path);
}

GArray *members_list(Task *zip, const FolderConfig *folder)
{
    GArray *members = g_array_new(false, false, sizeof(Member));
    g_array_set_clear_func(members, clear_member);
    g_autoptr(GHashTable) pictures = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < zip->unpacked->len; i++) {
        const Unpacked *unpacked = &g_array_index(zip->unpacked, Unpacked, i);
        g_autofree char *path = member_path(unpacked->name, folder->filename_encoding);
        if (!junk_is_ignored(folder, path, false)) {
            sidecars_note(pictures, path);
            Member member = {i, g_steal_pointer(&path), unpacked->refusal};
            g_array_append_val(members, member);
        }
    }
    for (guint i = members->len; i-- > 0;) {
        if (sidecar_of_any(pictures, g_array_index(members, Member, i).path)) {
            g_array_remove_index(members, i);
        }
    }
    if (members->len == 0) {
        zip->verdict.cause = CAUSE_ZIP_WITHOUT_FILES;
        g_strlcpy(zip->verdict.detail, "it holds only hidden or temporary files",
                  sizeof zip->verdict.detail);
    }
    return members;
}

char *members_spool(const Task *zip)
{
    g_autofree char *name = task_spool(zip);
    return path_join(zip->workspace->path, name);
}

Task *member_task(const Task *zip, uint32_t number, Config *config, const Treatment *treatment)
{
    g_autofree char *spool = members_spool(zip);
    g_autofree char *name = g_strdup_printf("%u", number);
    Task *task = task_new(config, treatment, spool, name);
    task->is_member = true;
    return task;
}
