/* Follows a picture of a HEIF file to its tiles, its alpha, its colour tags and its Exif. */
#include "convert/formats/heif/photo.h"

#include "convert/render/picture.h"

#include <math.h>

static void read_size(const Item *item, uint32_t *width, uint32_t *height)
{
    Cursor cursor = cursor_big(item_property(item, FOURCC('i', 's', 'p', 'e')));
    cursor_take(&cursor, 4);
    *width = cursor_u32(&cursor);
    *height = cursor_u32(&cursor);
}

static bool tiles_fit(const Grid *grid, uint32_t rows)
{
    for (uint32_t i = 0; i < grid->count; i++) {
        uint32_t width;
        uint32_t height;
        read_size(grid->tiles[i], &width, &height);
        if (!item_is_coded(grid->tiles[i]) || width != grid->tile_width ||
            height != grid->tile_height) {
            return false;
        }
    }
    return (grid->columns == 1 || grid->tile_width % 2 == 0) &&
           (rows == 1 || grid->tile_height % 2 == 0) &&
           (uint64_t)grid->tile_width * grid->columns >= grid->width &&
           (uint64_t)grid->tile_height * rows >= grid->height;
}

/* False unless the item is coded tiles that cover it. `item` must outlast the grid. */
static bool read_grid(const Item *const *item, Grid *grid)
{
    *grid = (Grid){.tiles = item, .count = 1, .columns = 1};
    uint32_t rows = 1;
    read_size(*item, &grid->width, &grid->height);
    if ((*item)->type == FOURCC('g', 'r', 'i', 'd')) {
        g_autoptr(GBytes) bytes = item_bytes(*item);
        Cursor cursor = cursor_big((Span){g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)});
        size_t field = cursor_u16(&cursor) & 1 ? 4 : 2;
        rows = cursor_u8(&cursor) + 1U;
        grid->columns = cursor_u8(&cursor) + 1U;
        grid->count = rows * grid->columns;
        grid->width = (uint32_t)cursor_number(&cursor, field);
        grid->height = (uint32_t)cursor_number(&cursor, field);
        grid->tiles = (const Item *const *)(*item)->inputs->pdata;
        if (cursor.overrun || (*item)->inputs->len != grid->count) {
            return false;
        }
    }
    read_size(grid->tiles[0], &grid->tile_width, &grid->tile_height);
    return tiles_fit(grid, rows);
}

static double read_fraction(Cursor *cursor)
{
    int32_t numerator = (int32_t)cursor_u32(cursor);
    return (double)numerator / cursor_u32(cursor);
}

/* The clean aperture is given by its size, and by the offset of its centre from the picture's. */
static bool crop(Span aperture, Page *page)
{
    Cursor cursor = cursor_big(aperture);
    double width = round(read_fraction(&cursor));
    double height = round(read_fraction(&cursor));
    double left = floor(read_fraction(&cursor) + (page->width - width) / 2);
    double top = floor(read_fraction(&cursor) + (page->height - height) / 2);
    if (!(width >= 1 && height >= 1 && left >= 0 && top >= 0 && left + width <= page->width &&
          top + height <= page->height)) {
        return false;
    }
    page->crop_left += (uint32_t)left;
    page->crop_top += (uint32_t)top;
    page->width = (uint32_t)width;
    page->height = (uint32_t)height;
    return true;
}

static void mirror(Turn *turn, bool left_to_right)
{
    *(left_to_right != turn->transpose ? &turn->flip_x : &turn->flip_y) ^= true;
}

/* The container's own turns count, and Exif's orientation, which only repeats them, does not.
 * False for a crop that must be left to libheif. */
static bool read_transforms(const Item *item, Page *page)
{
    Turn turn = {0};
    bool simple = true;
    page->orientation = 1;
    for (guint i = 0; i < item->properties->len; i++) {
        Box box = g_array_index(item->properties, Box, i);
        Cursor cursor = cursor_big(box.payload);
        if (box.type == FOURCC('c', 'l', 'a', 'p')) {
            simple = simple && page->orientation == 1 && crop(box.payload, page);
        } else if (box.type == FOURCC('i', 'm', 'i', 'r')) {
            mirror(&turn, cursor_u8(&cursor) & 1);
        } else if (box.type == FOURCC('i', 'r', 'o', 't')) {
            for (int quarters = cursor_u8(&cursor) & 3; quarters > 0; quarters--) {
                mirror(&turn, true); /* then transposing makes a quarter turn anticlockwise */
                turn.transpose = !turn.transpose;
            }
        } else if (box.type == FOURCC('p', 'a', 's', 'p')) {
            page->pixel_aspect = read_fraction(&cursor);
        }
        page->orientation = orientation_of(turn);
    }
    return simple;
}

/* Takes what the photo does not have yet. */
static void read_colour(const Item *item, Photo *photo)
{
    ColourTags *tags = &photo->page.colour;
    for (guint i = 0; i < item->properties->len; i++) {
        Box box = g_array_index(item->properties, Box, i);
        Cursor cursor = cursor_big(box.payload);
        uint32_t kind = box.type == FOURCC('c', 'o', 'l', 'r') ? cursor_u32(&cursor) : 0;
        if (kind == FOURCC('n', 'c', 'l', 'x') && !photo->has_nclx) {
            tags->cicp_primaries = (uint8_t)cursor_u16(&cursor);
            tags->cicp_transfer = (uint8_t)cursor_u16(&cursor);
            photo->matrix = cursor_u16(&cursor);
            photo->limited_range = (cursor_u8(&cursor) & 0x80) == 0;
            photo->has_nclx = !cursor.overrun;
        } else if ((kind == FOURCC('p', 'r', 'o', 'f') || kind == FOURCC('r', 'I', 'C', 'C')) &&
                   tags->icc.size == 0) {
            tags->icc = cursor_take(&cursor, cursor_left(&cursor));
        }
    }
}

static void read_exif(const Item *item, Photo *photo)
{
    photo->exif = item_bytes(item);
    Cursor cursor =
        cursor_big((Span){g_bytes_get_data(photo->exif, NULL), g_bytes_get_size(photo->exif)});
    cursor_take(&cursor, cursor_u32(&cursor));
    photo->page.exif = cursor_take(&cursor, cursor_left(&cursor));
}

static bool is_auxiliary(const Item *item, Span kind)
{
    Span name = item_property(item, FOURCC('a', 'u', 'x', 'C'));
    return span_find(name, kind) < name.size;
}

static void read_companion(Job *job, const Item *item, Photo *photo)
{
    if (item->type == FOURCC('E', 'x', 'i', 'f') && photo->exif == NULL) {
        read_exif(item, photo);
    } else if (is_auxiliary(item, SPAN_OF("hdrgainmap"))) {
        job_note(job, NOTE_GAIN_MAP_DROPPED, 0);
    } else if (is_auxiliary(item, SPAN_OF("auxiliary:alpha")) ||
               is_auxiliary(item, SPAN_OF("hevc:2015:auxid:1\0"))) {
        photo->alpha_item = item;
        photo->page.alpha = photo->item->premultiplied ? ALPHA_PREMULTIPLIED : ALPHA_STRAIGHT;
    }
}

bool photo_describe(Job *job, const Item *item, Photo *photo)
{
    if (item->type == FOURCC('t', 'm', 'a', 'p') && item->inputs->len > 0) {
        item = item->inputs->pdata[0]; /* the picture under the gain map */
    }
    *photo = (Photo){.item = item, .page.model = MODEL_RGB};
    for (guint i = 0; i < item->companions->len; i++) {
        read_companion(job, item->companions->pdata[i], photo);
    }
    read_colour(item, photo);
    if (item->inputs->len > 0) {
        read_colour(item->inputs->pdata[0], photo);
    }
    const Grid *colour = &photo->colour;
    bool tiled = read_grid(&photo->item, &photo->colour);
    if (tiled && photo->alpha_item != NULL) {
        tiled = read_grid(&photo->alpha_item, &photo->alpha) &&
                photo->alpha.width == colour->width && photo->alpha.height == colour->height;
    }
    photo->page.width = colour->width;
    photo->page.height = colour->height;
    photo->is_tiled = read_transforms(item, &photo->page) && tiled;
    return job_allow_size(job, colour->width, colour->height) &&
           (!tiled || job_allow_size(job, colour->tile_width, colour->tile_height));
}

void photo_clear(Photo *photo)
{
    g_clear_pointer(&photo->exif, g_bytes_unref);
}
