/* The item tables of a HEIF or AVIF file (ISO/IEC 23008-12): what it holds, and where. */
#pragma once

#include "convert/job.h"

#include <glib.h>

#define FOURCC(a, b, c, d)                                                                         \
    ((uint32_t)(a) << 24 | (uint32_t)(b) << 16 | (uint32_t)(c) << 8 | (uint32_t)(d))

typedef struct {
    uint32_t type;
    Span payload;
} Box;

typedef struct Item Item;
struct Item {
    uint32_t id, type;
    bool hidden;
    bool is_variant; /* another stands for its group: a burst, a stereo pair, or alternatives */
    bool is_part;    /* of another item: its tile, thumbnail, alpha or Exif */
    bool premultiplied;
    GArray *extents;       /* of Span; empty if its data is not in this file */
    GArray *properties;    /* of Box, in the order in which they apply */
    GPtrArray *inputs;     /* of Item: the tiles of a grid, row by row */
    GPtrArray *companions; /* of Item: its thumbnails, auxiliary pictures and metadata */
};

typedef struct {
    Span file;
    GPtrArray *items; /* of Item */
    const Item *primary;
} ItemTables;

/* Clear the tables whether or not this succeeds. They point into `file`. */
bool items_parse(Job *job, Span file, ItemTables *tables);
void items_clear(ItemTables *tables);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ItemTables, items_clear)

/* The payload of the item's first property of this type; empty if it has none. */
Span item_property(const Item *item, uint32_t type);

/* Its extents, joined; never more bytes than the file has. */
size_t item_size(const Item *item);
void item_copy(const Item *item, uint8_t *into);
GBytes *item_bytes(const Item *item);

/* Whether it is HEVC or AV1. */
static inline bool item_is_coded(const Item *item)
{
    return item->type == FOURCC('h', 'v', 'c', '1') || item->type == FOURCC('a', 'v', '0', '1');
}
