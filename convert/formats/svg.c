/*
 * SVG and SVGZ, drawn by librsvg at the recipe's dpi. It is given no address for the file, so it
 * loads nothing but what the file itself holds.
 *
 * Not through libvips, whose loader in Debian 12 takes a CSS pixel for a point, so that pixels and
 * millimetres cannot both come out at their size.
 */
#include "convert/formats/reader.h"
#include "convert/formats/shared/ending.h"
#include "convert/formats/shared/rows.h"
#include "convert/formats/shared/text.h"
#include "convert/library.h"

#include <librsvg/rsvg.h>
#include <math.h>

// clang-format off
#define FUNCTIONS(X) \
    X(cairo_create) X(cairo_destroy) X(cairo_image_surface_create) \
    X(cairo_image_surface_get_data) X(cairo_image_surface_get_stride) \
    X(cairo_image_surface_get_width) X(cairo_paint) X(cairo_scale) X(cairo_set_source_rgb) \
    X(cairo_surface_destroy) X(cairo_surface_flush) X(rsvg_handle_get_geometry_for_layer) \
    X(rsvg_handle_get_intrinsic_dimensions) X(rsvg_handle_get_intrinsic_size_in_pixels) \
    X(rsvg_handle_new_from_stream_sync) X(rsvg_handle_render_document) X(rsvg_handle_set_dpi)
// clang-format on
IMPORT(LIBRARY_RSVG, FUNCTIONS);

/* Whatever may come before the root element, and then that element. */
#define OPENING                                                                                    \
    "\\A(\xEF\xBB\xBF)?(\\s|<\\?[^>]*>|<!--[\\s\\S]*?-->|<!DOCTYPE[^>[]*(\\[[^]]*\\])?\\s*>)*+<("  \
    "\\w+:)?svg[\\s>]"

/* librsvg leaves a blank for a picture that it cannot have, and says nothing. */
#define PICTURE_ADDRESS "<(\\w+:)?image\\s[^>]*?href\\s*=\\s*[\"']\\s*+"
#define LINKED_PICTURE PICTURE_ADDRESS "(?!data:|[\"'])"
#define WEBP_HEIF_OR_JXL_PICTURE PICTURE_ADDRESS "data:[^,]*base64,\\s*(?-i)(UklGR|AAAA|/w[o-r])"

/* It also trusts a picture's stated type, which writers get wrong; without one it looks. */
#define STATED_TYPE "data:(image|img)/(?!svg)[\\w.-]++(?=;)"

enum {
    CSS_DPI = 96,
    CAIRO_MAX_SIDE = 32767,
    BYTES_PER_PIXEL = 8,        /* the page, and a group drawn apart */
    BYTES_PER_TEXT_BYTE = 8,    /* librsvg's tree */
    LIBXML_MAX_TEXT = 10000000, /* an embedded photo can be longer than libxml2 allows unasked */
    BLOCK_SIZE = 1 << 16,
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cairo_t, lib.cairo_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cairo_surface_t, lib.cairo_surface_destroy)

static bool is_gzip(Span head)
{
    return span_has(head, 0, SPAN_OF("\x1F\x8B\x08"));
}

static GInputStream *open_text(Span bytes)
{
    g_autoptr(GInputStream) stored =
        g_memory_input_stream_new_from_data(bytes.data, (gssize)bytes.size, NULL);
    if (!is_gzip(bytes)) {
        return g_steal_pointer(&stored);
    }
    g_autoptr(GZlibDecompressor) gunzip = g_zlib_decompressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP);
    return g_converter_input_stream_new(stored, G_CONVERTER(gunzip));
}

static bool sniff(Job *job, Source *source)
{
    (void)job;
    g_autoptr(GInputStream) stream = open_text(source->head);
    uint8_t text[SOURCE_HEAD_SIZE];
    size_t size = 0;
    g_input_stream_read_all(stream, text, sizeof text, &size, NULL, NULL);
    return memchr(text, '<', size) && text_matches((Span){text, size}, OPENING);
}

static bool read_text(Job *job, const Source *source, GString *text)
{
    g_autoptr(GInputStream) stream = open_text(source->whole);
    g_autofree char *block = g_malloc(BLOCK_SIZE);
    g_autoptr(GError) error = NULL;
    gssize size;
    while ((size = g_input_stream_read(stream, block, BLOCK_SIZE, NULL, &error)) > 0) {
        g_string_append_len(text, block, size);
        if (text->len > job->recipe->limits.memory / BYTES_PER_TEXT_BYTE / 8) {
            return job_refuse(job, CAUSE_TOO_MUCH_MEMORY, "over %zu bytes of text", text->len);
        }
    }
    if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT)) {
        return job_refuse(job, CAUSE_CUT_SHORT, "the compressed text does not end");
    }
    return error ? ending_refuse_undecodable(job, source, error->message)
                 : job_reserve(job, text->len * BYTES_PER_TEXT_BYTE);
}

static bool check_pictures(Job *job, Span text)
{
    if (text_matches(text, LINKED_PICTURE)) {
        job_note(job, NOTE_LINKED_PICTURE_MISSING, 0);
    }
    return !text_matches(text, WEBP_HEIF_OR_JXL_PICTURE) ||
           job_refuse(job, CAUSE_UNSUPPORTED_FORM, "it holds a WebP, HEIF or JPEG XL picture");
}

static RsvgHandle *parse(Job *job, Span text)
{
    g_autoptr(GInputStream) stream =
        g_memory_input_stream_new_from_data(text.data, (gssize)text.size, NULL);
    RsvgHandleFlags flags = text.size > LIBXML_MAX_TEXT ? RSVG_HANDLE_FLAG_UNLIMITED : 0;
    g_autoptr(GError) error = NULL;
    RsvgHandle *svg = lib.rsvg_handle_new_from_stream_sync(stream, NULL, flags, NULL, &error);
    if (svg) {
        lib.rsvg_handle_set_dpi(svg, CSS_DPI);
    } else if (text_matches(span_last(text, BLOCK_SIZE), "</(\\w+:)?svg>\\s*\\z")) {
        job_refuse(job, CAUSE_DAMAGED, "%s", g_strchomp(error->message));
    } else {
        job_refuse(job, CAUSE_CUT_SHORT, "the svg element is not closed");
    }
    return svg;
}

/* In CSS pixels: the stated size, else the view box, else as far as the drawing reaches. */
static RsvgRectangle natural_size(RsvgHandle *svg)
{
    RsvgRectangle size = {0};
    if (lib.rsvg_handle_get_intrinsic_size_in_pixels(svg, &size.width, &size.height)) {
        return size;
    }
    gboolean has_view_box = FALSE;
    lib.rsvg_handle_get_intrinsic_dimensions(svg, NULL, NULL, NULL, NULL, &has_view_box, &size);
    if (has_view_box) {
        return (RsvgRectangle){.width = size.width, .height = size.height};
    }
    RsvgRectangle viewport = {.width = 300, .height = 150}; /* a browser's default */
    lib.rsvg_handle_get_geometry_for_layer(svg, NULL, &viewport, &size, NULL, NULL);
    return (RsvgRectangle){.width = size.x + size.width, .height = size.y + size.height};
}

static bool make_row(Job *job, void *state, uint32_t y, uint8_t *row)
{
    (void)job;
    cairo_surface_t *surface = state;
    size_t stride = (size_t)lib.cairo_image_surface_get_stride(surface);
    const uint32_t *words =
        (const uint32_t *)(lib.cairo_image_surface_get_data(surface) + y * stride);
    for (int x = 0, width = lib.cairo_image_surface_get_width(surface); x < width; x++) {
        *row++ = (uint8_t)(words[x] >> 16);
        *row++ = (uint8_t)(words[x] >> 8);
        *row++ = (uint8_t)words[x];
    }
    return true;
}

static bool draw(Job *job, RsvgHandle *svg)
{
    RsvgRectangle size = natural_size(svg);
    if (!(size.width > 0 && size.height > 0)) {
        return job_allow_size(job, 0, 0);
    }
    double scale = (double)job->recipe->dpi / CSS_DPI;
    scale = MIN(scale, CAIRO_MAX_SIDE / MAX(size.width, size.height));
    Page page = {.width = (uint32_t)MAX(round(size.width * scale), 1),
                 .height = (uint32_t)MAX(round(size.height * scale), 1),
                 .model = MODEL_RGB,
                 .x_dpi = scale * CSS_DPI,
                 .y_dpi = scale * CSS_DPI};
    if (!job_allow_size(job, page.width, page.height) ||
        !job_reserve(job, (uint64_t)page.width * page.height * BYTES_PER_PIXEL)) {
        return false;
    }
    g_autoptr(cairo_surface_t) surface =
        lib.cairo_image_surface_create(CAIRO_FORMAT_ARGB32, (int)page.width, (int)page.height);
    g_autoptr(cairo_t) cairo = lib.cairo_create(surface);
    lib.cairo_set_source_rgb(cairo, 1, 1, 1);
    lib.cairo_paint(cairo);
    lib.cairo_scale(cairo, page.width / size.width, page.height / size.height);
    g_autoptr(GError) error = NULL;
    if (!lib.rsvg_handle_render_document(svg, cairo, &size, &error)) {
        return job_refuse(job, CAUSE_DAMAGED, "%s", error->message);
    }
    lib.cairo_surface_flush(surface);
    return rows_render(job, page, make_row, surface);
}

static bool read_svg(Job *job, Source *source)
{
    g_autoptr(GString) text = g_string_new(NULL);
    if (!library_load(job, &imports) || !source_load(job, source) ||
        !read_text(job, source, text)) {
        return false;
    }
    g_autoptr(GRegex) types = g_regex_new(STATED_TYPE, G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    g_autofree char *untyped = g_regex_replace_literal(types, text->str, -1, 0, "data:", 0, NULL);
    Span drawing = span_of_string(untyped ?: text->str);
    g_autoptr(GObject) svg = (GObject *)parse(job, drawing);
    return svg && check_pictures(job, drawing) && draw(job, (RsvgHandle *)svg);
}

static const char *missing_package(void)
{
    return library_missing_package(LIBRARY_RSVG);
}

const Reader svg_reader = {.format = "SVG",
                           .stands_alone = true,
                           .sniff = sniff,
                           .read = read_svg,
                           .missing_package = missing_package};
