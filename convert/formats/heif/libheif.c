/* The route for rarer kinds of HEIF, such as overlays: libheif decodes the whole picture to RGB. */
#include "convert/formats/heif/photo.h"
#include "convert/library.h"

#include <libheif/heif.h>

// clang-format off
#define FUNCTIONS(X) \
    X(heif_context_alloc) X(heif_context_free) X(heif_context_get_image_handle) \
    X(heif_context_read_from_memory_without_copy) X(heif_context_set_max_decoding_threads) \
    X(heif_decode_image) X(heif_decoding_options_alloc) X(heif_decoding_options_free) \
    X(heif_image_get_bits_per_pixel_range) X(heif_image_get_height) \
    X(heif_image_get_plane_readonly) X(heif_image_get_width) \
    X(heif_image_handle_get_luma_bits_per_pixel) X(heif_image_handle_has_alpha_channel) \
    X(heif_image_handle_release) X(heif_image_release)
// clang-format on
IMPORT(LIBRARY_HEIF, FUNCTIONS);

/* libheif holds its planes, their conversion to RGB and a turned copy at once. */
enum { LIBHEIF_BYTES_PER_PIXEL = 24 };

typedef struct heif_context HeifContext;
typedef struct heif_image_handle HeifHandle;
typedef struct heif_image HeifImage;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HeifContext, lib.heif_context_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HeifHandle, lib.heif_image_handle_release)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HeifImage, lib.heif_image_release)

typedef struct {
    const uint8_t *next;
    int stride, depth;
} Rows;

static bool check(Job *job, struct heif_error error)
{
    bool unsupported = error.code == heif_error_Unsupported_feature ||
                       error.code == heif_error_Unsupported_filetype ||
                       error.subcode == heif_suberror_No_or_invalid_primary_item;
    return error.code == heif_error_Ok ||
           job_refuse(job, unsupported ? CAUSE_UNSUPPORTED_FORM : CAUSE_DAMAGED, "%s",
                      error.message);
}

static bool read_rows(Job *job, Page *page, uint8_t *rows, size_t stride, uint32_t count)
{
    (void)job;
    Rows *from = page->reader;
    size_t samples = (size_t)page->width * (page->alpha == ALPHA_NONE ? 3 : 4);
    uint32_t most = (1U << from->depth) - 1;
    for (uint32_t y = 0; y < count; y++, from->next += from->stride) {
        uint16_t *row = (uint16_t *)(rows + y * stride);
        for (size_t i = 0; i < samples; i++) {
            uint32_t sample =
                from->depth > 8 ? from->next[2 * i] << 8 | from->next[2 * i + 1] : from->next[i];
            row[i] = (uint16_t)(sample * UINT16_MAX / most);
        }
    }
    return true;
}

static bool decode(Job *job, const HeifHandle *handle, HeifImage **image)
{
    static const enum heif_chroma forms[2][2] = {
        {heif_chroma_interleaved_RGB, heif_chroma_interleaved_RGBA},
        {heif_chroma_interleaved_RRGGBB_BE, heif_chroma_interleaved_RRGGBBAA_BE},
    };
    bool deep = lib.heif_image_handle_get_luma_bits_per_pixel(handle) > 8;
    bool clear = lib.heif_image_handle_has_alpha_channel(handle) != 0;
    struct heif_decoding_options *options = lib.heif_decoding_options_alloc();
    options->strict_decoding = true;
    struct heif_error error =
        lib.heif_decode_image(handle, image, heif_colorspace_RGB, forms[deep][clear], options);
    lib.heif_decoding_options_free(options);
    return check(job, error);
}

bool photo_render_with_libheif(Job *job, const Photo *photo, Span file)
{
    if (!library_load(job, &imports)) {
        return false;
    }
    g_autoptr(HeifContext) context = lib.heif_context_alloc();
    g_autoptr(HeifHandle) handle = NULL;
    g_autoptr(HeifImage) image = NULL;
    lib.heif_context_set_max_decoding_threads(context, 0);
    if (!job_reserve(job, (uint64_t)photo->colour.width * photo->colour.height *
                              LIBHEIF_BYTES_PER_PIXEL) ||
        !check(job, lib.heif_context_read_from_memory_without_copy(context, file.data, file.size,
                                                                   NULL)) ||
        !check(job, lib.heif_context_get_image_handle(context, photo->item->id, &handle)) ||
        !decode(job, handle, &image)) {
        return false;
    }
    Rows rows = {.depth = lib.heif_image_get_bits_per_pixel_range(image, heif_channel_interleaved)};
    rows.next = lib.heif_image_get_plane_readonly(image, heif_channel_interleaved, &rows.stride);
    Page page = {
        .width = (uint32_t)lib.heif_image_get_width(image, heif_channel_interleaved),
        .height = (uint32_t)lib.heif_image_get_height(image, heif_channel_interleaved),
        .model = MODEL_RGB,
        .sample = SAMPLE_U16,
        .alpha = lib.heif_image_handle_has_alpha_channel(handle)
                     ? MAX(photo->page.alpha, ALPHA_STRAIGHT)
                     : ALPHA_NONE,
        .colour = photo->page.colour,
        .exif = photo->page.exif,
        .orientation = 1, /* libheif has turned it */
        .read_rows = read_rows,
        .reader = &rows,
    };
    return rows.next != NULL && rows.depth > 0 && page_render(job, &page);
}
