/* A set of name hashes, which keeps a million originals in a few tens of megabytes. */
#include "watcher/delivery/name_index.h"

#include "watcher/files/beneath.h"
#include "watcher/files/names.h"
#include "watcher/files/stamp.h"

/* A change in the same clock tick as one of ours shows in no stamp. */
#define LONGEST_TRUST (10 * G_TIME_SPAN_SECOND)

/* A folder that is large, and that others keep changing, takes this share of the time at most. */
enum { LISTING_DUTY = 20, CHEAP_LISTING = 256 };

struct NameIndex {
    GHashTable *names; /* key -> a subfolder's spelling, or NULL */
    Stamp stamp;
    bool doubted;
    int64_t listed_at, listing_time;
};

static void *key_of(const char *name)
{
    return GSIZE_TO_POINTER(name_key(name));
}

NameIndex *name_index_new(void)
{
    NameIndex *index = g_new0(NameIndex, 1);
    index->names = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    index->doubted = true;
    return index;
}

void name_index_free(NameIndex *index)
{
    g_hash_table_unref(index->names);
    g_free(index);
}

void name_index_refresh(NameIndex *index, int directory)
{
    Stamp stamp = {0};
    stamp_take(directory, "", &stamp);
    int64_t now = g_get_monotonic_time(), age = now - index->listed_at;
    index->doubted |= !stamp_equal(&stamp, &index->stamp) || age > LONGEST_TRUST;
    bool affordable =
        g_hash_table_size(index->names) < CHEAP_LISTING || age > index->listing_time * LISTING_DUTY;
    if (stamp_same_file(&stamp, &index->stamp) && !(index->doubted && affordable)) {
        return;
    }
    g_hash_table_remove_all(index->names);
    g_autoptr(DIR) listing = list_directory(directory);
    for (struct dirent *entry; listing && (entry = next_entry(listing));) {
        name_index_add(index, entry->d_name, entry->d_type == DT_DIR);
    }
    index->stamp = stamp;
    index->doubted = false;
    index->listed_at = g_get_monotonic_time();
    index->listing_time = index->listed_at - now;
}

void name_index_settle(NameIndex *index, int directory)
{
    stamp_take(directory, "", &index->stamp);
}

void name_index_doubt(NameIndex *index)
{
    index->doubted = true;
}

void name_index_add(NameIndex *index, const char *name, bool is_folder)
{
    g_hash_table_insert(index->names, key_of(name), is_folder ? g_strdup(name) : NULL);
}

bool name_index_has(const NameIndex *index, const char *name)
{
    return g_hash_table_contains(index->names, key_of(name));
}

const char *name_index_folder(const NameIndex *index, const char *name)
{
    return g_hash_table_lookup(index->names, key_of(name));
}
