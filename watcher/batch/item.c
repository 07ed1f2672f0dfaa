/* The life of an Item. */
#include "watcher/batch/item.h"

Item *item_new(const char *path, char *name, const Treatment *treatment)
{
    Item *item = g_new(Item, 1);
    *item = (Item){
        .path = g_strdup(path), .source = g_strdup(path), .name = name, .treatment = *treatment};
    g_array_ref(item->treatment.outputs);
    return item;
}

void item_free(Item *item)
{
    g_free(item->path);
    g_free(item->source);
    g_free(item->name);
    g_array_unref(item->treatment.outputs);
    g_clear_pointer(&item->id, json_node_unref);
    g_clear_pointer(&item->zip, zip_release);
    g_free(item);
}

Task **zip_hold(Task *zip)
{
    return g_rc_box_dup(sizeof zip, &zip);
}

static void free_zip(void *hold)
{
    task_free(*(Task **)hold);
}

void zip_release(Task **zip)
{
    g_rc_box_release_full(zip, free_zip);
}
