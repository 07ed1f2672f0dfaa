/* Parses the boxes inside 'meta'. Time and memory grow only with the size of the file. */
#include "convert/formats/heif/items.h"

enum { MOST_ITEMS = 1 << 17, MOST_LINKS = 1 << 20 };

typedef struct {
    ItemTables *tables;
    GHashTable *by_id;
    Span meta;
    size_t links; /* extents, properties and references so far */
    bool malformed, past_end;
} Parser;

static bool next_box(Cursor *cursor, Box *box)
{
    if (cursor_left(cursor) == 0) {
        return false;
    }
    size_t start = cursor->at;
    uint64_t size = cursor_u32(cursor);
    box->type = cursor_u32(cursor);
    size = size == 1 ? cursor_number(cursor, 8) : size == 0 ? cursor->bytes.size - start : size;
    box->payload = cursor_take(cursor, size - (cursor->at - start));
    return !cursor->overrun;
}

static Span find_box(Span within, uint32_t type)
{
    Cursor cursor = cursor_big(within);
    for (Box box; next_box(&cursor, &box);) {
        if (box.type == type) {
            return box.payload;
        }
    }
    return (Span){0};
}

/* A box that opens with a version and flags. */
typedef struct {
    Cursor cursor;
    uint32_t version, flags;
} FullBox;

static FullBox open_full(Span payload)
{
    FullBox box = {.cursor = cursor_big(payload)};
    box.version = cursor_u8(&box.cursor);
    box.flags = (uint32_t)cursor_number(&box.cursor, 3);
    return box;
}

/* NULL for an ID that no item has. */
static Item *read_item(const Parser *parser, Cursor *cursor, bool wide)
{
    return g_hash_table_lookup(parser->by_id,
                               GUINT_TO_POINTER(cursor_number(cursor, wide ? 4 : 2)));
}

static bool may_link(Parser *parser, const Cursor *cursor)
{
    parser->malformed |= cursor->overrun || ++parser->links > MOST_LINKS;
    return !parser->malformed;
}

static void item_free(void *data)
{
    Item *item = data;
    g_array_unref(item->extents);
    g_array_unref(item->properties);
    g_ptr_array_unref(item->inputs);
    g_ptr_array_unref(item->companions);
    g_free(item);
}

static void read_infos(Parser *parser)
{
    FullBox list = open_full(find_box(parser->meta, FOURCC('i', 'i', 'n', 'f')));
    cursor_take(&list.cursor, list.version == 0 ? 2 : 4);
    for (Box box; next_box(&list.cursor, &box) && parser->tables->items->len < MOST_ITEMS;) {
        FullBox info = open_full(box.payload);
        uint32_t id = (uint32_t)cursor_number(&info.cursor, info.version > 2 ? 4 : 2);
        cursor_take(&info.cursor, 2);
        Item *item = g_new(Item, 1);
        *item = (Item){.id = id,
                       .type = cursor_u32(&info.cursor),
                       .hidden = info.flags & 1,
                       .extents = g_array_new(FALSE, FALSE, sizeof(Span)),
                       .properties = g_array_new(FALSE, FALSE, sizeof(Box)),
                       .inputs = g_ptr_array_new(),
                       .companions = g_ptr_array_new()};
        g_ptr_array_add(parser->tables->items, item);
        g_hash_table_insert(parser->by_id, GUINT_TO_POINTER(id), item);
    }
}

/* The widths of the numbers in 'iloc', in bytes. */
typedef struct {
    size_t offset, length, base, index;
} Widths;

static void read_extents(Parser *parser, Cursor *cursor, Widths widths, Item *item, Span store)
{
    uint64_t base = cursor_number(cursor, widths.base);
    bool wanted = item != NULL && item->extents->len == 0 && store.size > 0;
    uint64_t total = 0;
    for (uint16_t left = cursor_u16(cursor); left > 0 && may_link(parser, cursor); left--) {
        cursor_take(cursor, widths.index);
        Cursor data = cursor_big(store);
        cursor_take(&data, base);
        cursor_take(&data, cursor_number(cursor, widths.offset));
        uint64_t length = cursor_number(cursor, widths.length);
        Span extent = cursor_take(&data, length > 0 ? length : cursor_left(&data));
        if (wanted) {
            total += extent.size;
            parser->past_end |= data.overrun;
            parser->malformed |= total > store.size;
            g_array_append_val(item->extents, extent);
        }
    }
}

static void read_locations(Parser *parser)
{
    Span stores[] = {parser->tables->file, find_box(parser->meta, FOURCC('i', 'd', 'a', 't'))};
    FullBox box = open_full(find_box(parser->meta, FOURCC('i', 'l', 'o', 'c')));
    Cursor *cursor = &box.cursor;
    uint16_t sizes = cursor_u16(cursor);
    Widths widths = {sizes >> 12, sizes >> 8 & 15, sizes >> 4 & 15,
                     box.version > 0 ? sizes & 15 : 0};
    for (uint64_t left = cursor_number(cursor, box.version < 2 ? 2 : 4);
         left > 0 && may_link(parser, cursor); left--) {
        Item *item = read_item(parser, cursor, box.version >= 2);
        size_t method = box.version > 0 ? cursor_u16(cursor) & 15 : 0;
        bool here = cursor_u16(cursor) == 0 && method < G_N_ELEMENTS(stores);
        read_extents(parser, cursor, widths, item, here ? stores[method] : (Span){0});
    }
}

static void link_items(uint32_t type, Item *from, Item *to)
{
    if (type == FOURCC('d', 'i', 'm', 'g')) {
        g_ptr_array_add(from->inputs, to);
        to->is_part = true;
    } else if (type == FOURCC('p', 'r', 'e', 'm')) {
        from->premultiplied = true;
    } else {
        from->is_part = true;
        g_ptr_array_add(to->companions, from);
    }
}

static void read_references(Parser *parser)
{
    FullBox list = open_full(find_box(parser->meta, FOURCC('i', 'r', 'e', 'f')));
    for (Box box; next_box(&list.cursor, &box);) {
        Cursor cursor = cursor_big(box.payload);
        Item *from = read_item(parser, &cursor, list.version > 0);
        for (uint16_t left = cursor_u16(&cursor); left > 0 && may_link(parser, &cursor); left--) {
            Item *to = read_item(parser, &cursor, list.version > 0);
            if (from != NULL && to != NULL) {
                link_items(box.type, from, to);
            }
        }
    }
}

static void read_associations(Parser *parser, Span payload, const GArray *properties)
{
    FullBox box = open_full(payload);
    bool wide = box.flags & 1;
    for (uint32_t left = cursor_u32(&box.cursor); left > 0 && may_link(parser, &box.cursor);
         left--) {
        Item *item = read_item(parser, &box.cursor, box.version > 0);
        for (uint8_t count = cursor_u8(&box.cursor); count > 0 && may_link(parser, &box.cursor);
             count--) {
            /* Counted from 1. The top bit marks a property as essential. */
            uint32_t index =
                wide ? cursor_u16(&box.cursor) & 0x7fff : cursor_u8(&box.cursor) & 0x7f;
            if (item != NULL && index > 0 && index <= properties->len &&
                item->properties->len < UINT8_MAX) {
                g_array_append_val(item->properties, g_array_index(properties, Box, index - 1));
            }
        }
    }
}

static void read_properties(Parser *parser)
{
    Span container = find_box(parser->meta, FOURCC('i', 'p', 'r', 'p'));
    g_autoptr(GArray) properties = g_array_new(FALSE, FALSE, sizeof(Box));
    Cursor cursor = cursor_big(find_box(container, FOURCC('i', 'p', 'c', 'o')));
    for (Box box; next_box(&cursor, &box) && may_link(parser, &cursor);) {
        g_array_append_val(properties, box);
    }
    cursor = cursor_big(container);
    for (Box box; next_box(&cursor, &box);) {
        if (box.type == FOURCC('i', 'p', 'm', 'a')) {
            read_associations(parser, box.payload, properties);
        }
    }
}

/* The primary item stands for its group; in any other, the first. Albums do not count. */
static void read_groups(Parser *parser)
{
    Cursor list = cursor_big(find_box(parser->meta, FOURCC('g', 'r', 'p', 'l')));
    for (Box box; next_box(&list, &box);) {
        bool album = box.type == FOURCC('a', 'l', 'b', 'c') ||
                     box.type == FOURCC('f', 'a', 'v', 'c') ||
                     box.type == FOURCC('s', 'l', 'i', 'd');
        Cursor cursor = open_full(box.payload).cursor;
        cursor_take(&cursor, 4);
        Item *chosen = NULL;
        for (uint32_t left = cursor_u32(&cursor); !album && left > 0 && !cursor.overrun; left--) {
            Item *item = read_item(parser, &cursor, true);
            if (item != NULL && chosen != NULL) {
                (item == parser->tables->primary ? chosen : item)->is_variant = true;
            }
            chosen = chosen == NULL || item == parser->tables->primary ? item : chosen;
        }
    }
}

bool items_parse(Job *job, Span file, ItemTables *tables)
{
    *tables = (ItemTables){.file = file, .items = g_ptr_array_new_with_free_func(item_free)};
    FullBox meta = open_full(find_box(file, FOURCC('m', 'e', 't', 'a')));
    if (meta.cursor.overrun) {
        return find_box(file, FOURCC('m', 'o', 'o', 'v')).size > 0
                   ? job_refuse(job, CAUSE_UNSUPPORTED_FORM, "a sequence with no still picture")
                   : job_refuse(job, CAUSE_CUT_SHORT, "the file ends before its table of contents");
    }
    g_autoptr(GHashTable) by_id = g_hash_table_new(NULL, NULL);
    Parser parser = {tables, by_id, .meta = cursor_take(&meta.cursor, cursor_left(&meta.cursor))};
    read_infos(&parser);
    read_locations(&parser);
    read_references(&parser);
    read_properties(&parser);
    FullBox primary = open_full(find_box(parser.meta, FOURCC('p', 'i', 't', 'm')));
    tables->primary = read_item(&parser, &primary.cursor, primary.version > 0);
    read_groups(&parser);
    if (parser.malformed || tables->primary == NULL) {
        return job_refuse(job, CAUSE_DAMAGED, "its table of contents is malformed");
    }
    return !parser.past_end ||
           job_refuse(job, CAUSE_CUT_SHORT,
                      "its table of contents lists data past the end of the file");
}

void items_clear(ItemTables *tables)
{
    g_clear_pointer(&tables->items, g_ptr_array_unref);
}

Span item_property(const Item *item, uint32_t type)
{
    for (guint i = 0; i < item->properties->len; i++) {
        if (g_array_index(item->properties, Box, i).type == type) {
            return g_array_index(item->properties, Box, i).payload;
        }
    }
    return (Span){0};
}

size_t item_size(const Item *item)
{
    size_t size = 0;
    for (guint i = 0; i < item->extents->len; i++) {
        size += g_array_index(item->extents, Span, i).size;
    }
    return size;
}

void item_copy(const Item *item, uint8_t *into)
{
    for (guint i = 0; i < item->extents->len; i++) {
        Span extent = g_array_index(item->extents, Span, i);
        if (extent.size > 0) {
            into = mempcpy(into, extent.data, extent.size);
        }
    }
}

GBytes *item_bytes(const Item *item)
{
    uint8_t *data = g_malloc(item_size(item));
    item_copy(item, data);
    return g_bytes_new_take(data, item_size(item));
}
