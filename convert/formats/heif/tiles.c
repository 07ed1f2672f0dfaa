/* The direct route: each tile goes from its decoder to the canvas while it is still in cache. */
#include "convert/colour/cicp.h"
#include "convert/formats/heif/codec.h"
#include "convert/formats/heif/photo.h"
#include "convert/parallel.h"

/* A frame and the decoder's tables for it, at worst; and how far a coded frame may overhang. */
enum { DECODER_BYTES_PER_PIXEL = 8, MOST_OVERHANG = 256 };

typedef struct Tiles Tiles;
struct Tiles {
    const Photo *photo;
    Canvas *canvas;
    Codec first; /* holds the first colour tile, which is decoded early to learn its form */
    Block form;
    Plane alpha; /* of 16-bit samples */

    /* The grid being decoded. */
    const Grid *grid;
    void (*put)(Tiles *tiles, Block *block);
    atomic_uint next;
    _Atomic(const char *) fault;
};

static Codec codec_for(const Grid *grid, uint32_t threads)
{
    return (Codec){.threads = threads,
                   .most_pixels = ((uint64_t)grid->tile_width + MOST_OVERHANG) *
                                  (grid->tile_height + MOST_OVERHANG)};
}

static const char *put_tile(Tiles *tiles, uint32_t index, const AVFrame *frame)
{
    const Grid *grid = tiles->grid;
    if ((uint32_t)frame->width < grid->tile_width || (uint32_t)frame->height < grid->tile_height) {
        return "is smaller than the table of contents says";
    }
    Block block = codec_block(frame);
    uint64_t left = (uint64_t)(index % grid->columns) * grid->tile_width;
    uint64_t top = (uint64_t)(index / grid->columns) * grid->tile_height;
    if (left < grid->width && top < grid->height) {
        block.left = (uint32_t)left;
        block.top = (uint32_t)top;
        block.width = MIN(grid->tile_width, grid->width - block.left);
        block.height = MIN(grid->tile_height, grid->height - block.top);
        tiles->put(tiles, &block);
    }
    return NULL;
}

static void *decode_tiles(void *shared)
{
    Tiles *tiles = shared;
    g_auto(Codec) codec = codec_for(tiles->grid, 1);
    for (uint32_t index; tiles->fault == NULL && (index = tiles->next++) < tiles->grid->count;) {
        bool early = index == 0 && tiles->grid == &tiles->photo->colour;
        const char *fault = early ? NULL : codec_decode(&codec, tiles->grid->tiles[index]);
        if (fault != NULL ||
            (fault = put_tile(tiles, index, early ? tiles->first.frame : codec.frame)) != NULL) {
            tiles->fault = fault;
        }
    }
    return NULL;
}

static bool reserve_decoders(Job *job, const Grid *grid)
{
    uint64_t decoders = parallel_threads(job, grid->count) + (grid->count > 1);
    return job_reserve(job,
                       decoders * grid->tile_width * grid->tile_height * DECODER_BYTES_PER_PIXEL);
}

static bool check_fault(Job *job, const char *fault)
{
    return fault == NULL || job_refuse(job, CAUSE_DAMAGED, "a tile of the picture %s", fault);
}

static bool decode_grid(Job *job, Tiles *tiles, const Grid *grid, void (*put)(Tiles *, Block *))
{
    tiles->grid = grid;
    tiles->put = put;
    tiles->next = 0;
    parallel_run(job, grid->count, decode_tiles, tiles);
    return check_fault(job, tiles->fault);
}

static void put_alpha(Tiles *tiles, Block *block)
{
    uint32_t most = (1U << block->depth) - 1;
    for (uint32_t y = 0; y < block->height; y++) {
        const uint8_t *from = block->planes[0] + y * block->strides[0];
        uint16_t *to = (uint16_t *)plane_row(&tiles->alpha, block->top + y) + block->left;
        for (uint32_t x = 0; x < block->width; x++) {
            to[x] = (uint16_t)((block->depth > 8 ? ((const uint16_t *)from)[x] : from[x]) *
                               (uint32_t)UINT16_MAX / most);
        }
    }
}

static void put_colour(Tiles *tiles, Block *block)
{
    block->matrix = tiles->form.matrix;
    block->limited_range = tiles->form.limited_range;
    if (tiles->alpha.data != NULL) {
        block->planes[3] = plane_row(&tiles->alpha, block->top) + block->left * sizeof(uint16_t);
        block->strides[3] = tiles->alpha.stride;
        block->fourth_depth = 16;
    }
    canvas_put(tiles->canvas, block);
}

static bool read_alpha(Job *job, Tiles *tiles)
{
    const Grid *grid = &tiles->photo->alpha;
    tiles->alpha.stride = grid->width * sizeof(uint16_t);
    tiles->alpha.data = job_allocate(job, (uint64_t)tiles->alpha.stride * grid->height);
    return tiles->alpha.data != NULL && job_allow_size(job, grid->tile_width, grid->tile_height) &&
           reserve_decoders(job, grid) && decode_grid(job, tiles, grid, put_alpha);
}

static bool read_blocks(Job *job, Page *page, Canvas *canvas)
{
    Tiles *tiles = page->reader;
    tiles->canvas = canvas;
    return (page->alpha == ALPHA_NONE || read_alpha(job, tiles)) &&
           decode_grid(job, tiles, &tiles->photo->colour, put_colour);
}

/* The container's word on colour comes before the bitstream's. */
static bool render(Job *job, Tiles *tiles)
{
    const Photo *photo = tiles->photo;
    const AVFrame *frame = tiles->first.frame;
    Block *form = &tiles->form;
    *form = codec_block(frame);
    Page page = photo->page;
    if (photo->has_nclx) {
        form->matrix = photo->matrix != MATRIX_UNSPECIFIED ? photo->matrix : form->matrix;
        form->limited_range = photo->limited_range;
    } else {
        page.colour.cicp_primaries = (uint8_t)frame->color_primaries;
        page.colour.cicp_transfer = (uint8_t)frame->color_trc;
    }
    bool grey = form->planes[1] == NULL;
    if (!cicp_matrix(form->matrix, form->depth, false, &(Affine){0})) {
        return job_refuse(job, CAUSE_UNSUPPORTED_FORM, "YCbCr matrix %u of H.273", form->matrix);
    }
    page.model = grey ? MODEL_GREY : MODEL_RGB;
    page.coarse_chroma = form->half_height_chroma && page.alpha == ALPHA_NONE;
    page.read_blocks = read_blocks;
    page.reader = tiles;
    return page_render(job, &page);
}

/* Coded data never ends in a zero, so none of it may lie in a tail of them. */
static bool check_filled(Job *job, const Grid *grid, Span content)
{
    for (uint32_t i = 0; i < grid->count; i++) {
        const GArray *extents = grid->tiles[i]->extents;
        for (guint k = 0; k < extents->len; k++) {
            Span extent = g_array_index(extents, Span, k);
            if (extent.size > 0 && extent.data + extent.size > content.data + content.size) {
                return job_refuse(job, CAUSE_ZERO_FILLED,
                                  "the file ends in zeros, where tile %u should be", i + 1);
            }
        }
    }
    return true;
}

bool photo_render_tiles(Job *job, const Photo *photo, Span content)
{
    const Grid *grid = &photo->colour;
    Tiles tiles = {.photo = photo,
                   .first =
                       codec_for(grid, grid->count == 1 ? parallel_threads(job, UINT32_MAX) : 1)};
    bool done = check_filled(job, grid, content) && check_filled(job, &photo->alpha, content) &&
                reserve_decoders(job, grid) &&
                check_fault(job, codec_decode(&tiles.first, grid->tiles[0])) && render(job, &tiles);
    codec_clear(&tiles.first);
    free(tiles.alpha.data);
    return done;
}
