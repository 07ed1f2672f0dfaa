/* The PNG reader, on libpng. An animated PNG gives its still picture. */
#include "convert/formats/png/inflated.h"
#include "convert/formats/reader.h"
#include "convert/page.h"

#include <errno.h>
#include <glib.h>
#include <png.h>

enum { SIGNATURE_SIZE = 8, LEAST_ZERO_TAIL = 16, MOST_PROFILE_SIZE = 16 << 20 };
enum { SRGB_PRIMARIES = 1, SRGB_TRANSFER = 13 };

typedef struct {
    Job *job;
    const Source *source;
    Cursor input;
    size_t picture_at;  /* the offset of the picture's first chunk */
    Inflated *inflated; /* which stands in for the input from there on */
    png_structp png;
    png_infop info;
    uint8_t *whole; /* an interlaced picture, which is complete only after the last pass */
    size_t row_size;
    uint32_t next_row;
} Png;

static bool sniff(Job *job, Source *source)
{
    (void)job;
    return span_has(source->head, 0, SPAN_OF("\x89PNG\r\n\x1a\n"));
}

static void on_error(png_structp png, const char *message)
{
    Png *reader = png_get_error_ptr(png);
    bool zeros = source_zero_tail(reader->job, reader->source, LEAST_ZERO_TAIL) == LEAST_ZERO_TAIL;
    job_refuse(reader->job,
               zeros                   ? CAUSE_ZERO_FILLED
               : reader->input.overrun ? CAUSE_CUT_SHORT
                                       : CAUSE_DAMAGED,
               "%s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, const char *message)
{
    (void)png;
    (void)message;
}

static void on_read(png_structp png, uint8_t *into, size_t size)
{
    Png *reader = png_get_io_ptr(png);
    if (reader->inflated == NULL && reader->input.at == reader->picture_at) {
        reader->inflated = inflated_new(&reader->input);
        png_set_crc_action(png, PNG_CRC_QUIET_USE, PNG_CRC_NO_CHANGE);
    }
    if (reader->inflated != NULL) {
        const char *fault = inflated_read(reader->inflated, into, size);
        if (fault != NULL) {
            png_error(png, fault);
        }
        return;
    }
    Span bytes = cursor_take(&reader->input, size);
    if (bytes.size < size) {
        png_error(png, "the file ends before the picture does");
    }
    if (size > 0) {
        memcpy(into, bytes.data, size);
    }
}

/* The offset of the first chunk of that name; else the file's size. */
static size_t chunk_offset(Span file, const char *name)
{
    Cursor cursor = cursor_big(file);
    for (cursor_seek(&cursor, SIGNATURE_SIZE); !cursor.overrun;) {
        size_t at = cursor.at;
        if (span_has(chunk_take(&cursor).name, 0, (Span){(const uint8_t *)name, 4})) {
            return at;
        }
    }
    return file.size;
}

/* For chunks that are newer than libpng, or that may follow the picture. */
static Span find_chunk(const Png *reader, const char *name)
{
    Cursor cursor = cursor_big(reader->source->whole);
    cursor_seek(&cursor, chunk_offset(cursor.bytes, name));
    return chunk_take(&cursor).data;
}

static void describe_colour(Png *reader, ColourTags *tags)
{
    png_charp name = NULL;
    png_bytep profile = NULL;
    png_uint_32 size = 0;
    if (png_get_iCCP(reader->png, reader->info, &name, &(int){0}, &profile, &size) != 0) {
        tags->icc = (Span){profile, size};
    } else if (find_chunk(reader, "iCCP").size > 0) {
        job_note(reader->job, NOTE_PROFILE_IGNORED, 0);
    }
    Cursor codes = cursor_big(find_chunk(reader, "cICP"));
    tags->cicp_primaries = cursor_u8(&codes);
    tags->cicp_transfer = cursor_u8(&codes);
    if (find_chunk(reader, "sRGB").size > 0) {
        /* Said outright, so that it outweighs a stale Exif. */
        if (codes.overrun) {
            tags->cicp_primaries = SRGB_PRIMARIES;
            tags->cicp_transfer = SRGB_TRANSFER;
        }
        return;
    }
    double *xy = tags->chromaticities;
    png_get_cHRM(reader->png, reader->info, &xy[0], &xy[1], &xy[2], &xy[3], &xy[4], &xy[5], &xy[6],
                 &xy[7]);
    /* A gamma of 2.2 is how writers have always said sRGB to viewers that know no better. */
    double encoding = 0;
    if (png_get_gAMA(reader->png, reader->info, &encoding) != 0 && ABS(1 / encoding - 2.2) > 0.03) {
        tags->gamma = 1 / encoding;
    }
}

static void describe_density(const Png *reader, Page *page)
{
    png_uint_32 across = 0;
    png_uint_32 down = 0;
    int unit = 0;
    if (png_get_pHYs(reader->png, reader->info, &across, &down, &unit) != 0 && across > 0) {
        double metres_per_inch = unit == PNG_RESOLUTION_METER ? 0.0254 : 0;
        page->x_dpi = across * metres_per_inch;
        page->y_dpi = down * metres_per_inch;
        page->pixel_aspect = (double)down / across;
    }
}

static void read_interlaced(Png *reader, uint32_t height, int passes)
{
    reader->whole = job_allocate(reader->job, (uint64_t)reader->row_size * height);
    if (reader->whole == NULL) {
        png_longjmp(reader->png, 1);
    }
    for (int pass = 0; pass < passes; pass++) {
        for (size_t y = 0; y < height; y++) {
            png_read_row(reader->png, reader->whole + y * reader->row_size, NULL);
        }
    }
}

static bool read_header(Png *reader, Page *page)
{
    png_structp png = reader->png;
    if (setjmp(png_jmpbuf(png)) != 0) {
        return false;
    }
    png_set_read_fn(png, reader, on_read);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_chunk_malloc_max(png, MOST_PROFILE_SIZE);
    png_set_option(png, PNG_SKIP_sRGB_CHECK_PROFILE, PNG_OPTION_ON);
#ifdef PNG_IGNORE_ADLER32
    png_set_option(png, PNG_IGNORE_ADLER32, PNG_OPTION_ON);
#endif
    png_set_compression_buffer_size(png, INFLATED_BLOCK_SIZE);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, (const uint8_t *)"iTXt\0tEXt\0zTXt",
                                3);
    /* libpng would drop a good profile for what these say beside it. */
    if (find_chunk(reader, "iCCP").size > 0) {
        png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER,
                                    (const uint8_t *)"sRGB\0cHRM\0gAMA", 3);
    }
    png_read_info(png, reader->info);
    page->width = png_get_image_width(png, reader->info);
    page->height = png_get_image_height(png, reader->info);
    /* libpng keeps two rows, of up to 8 bytes a pixel. */
    if (!job_allow_size(reader->job, page->width, page->height) ||
        !job_reserve(reader->job, 16ULL * page->width)) {
        return false;
    }
    png_set_expand(png);
    if (G_BYTE_ORDER == G_LITTLE_ENDIAN) {
        png_set_swap(png);
    }
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, reader->info);
    int type = png_get_color_type(png, reader->info);
    page->model = type & PNG_COLOR_MASK_COLOR ? MODEL_RGB : MODEL_GREY;
    page->alpha = type & PNG_COLOR_MASK_ALPHA ? ALPHA_STRAIGHT : ALPHA_NONE;
    page->sample = png_get_bit_depth(png, reader->info) == 16 ? SAMPLE_U16 : SAMPLE_U8;
    reader->row_size = png_get_rowbytes(png, reader->info);
    if (passes > 1) {
        read_interlaced(reader, page->height, passes);
    }
    return true;
}

static void read_row(Png *reader, uint8_t *row)
{
    if (reader->whole != NULL) {
        memcpy(row, reader->whole + reader->next_row++ * reader->row_size, reader->row_size);
    } else {
        png_read_row(reader->png, row, NULL);
    }
}

static bool read_rows(Job *job, Page *page, uint8_t *rows, size_t stride, uint32_t count)
{
    (void)job;
    Png *reader = page->reader;
    if (setjmp(png_jmpbuf(reader->png)) != 0) {
        return false;
    }
    for (uint32_t y = 0; y < count; y++) {
        read_row(reader, rows + y * stride);
    }
    return true;
}

static bool render(Png *reader)
{
    Page page = {.exif = find_chunk(reader, "eXIf"), .read_rows = read_rows, .reader = reader};
    if (!read_header(reader, &page)) {
        return false;
    }
    describe_colour(reader, &page.colour);
    describe_density(reader, &page);
    if (find_chunk(reader, "acTL").size > 0) {
        job_note(reader->job, NOTE_FIRST_FRAME, 0);
    }
    return page_render(reader->job, &page);
}

static bool read_png(Job *job, Source *source)
{
    if (!source_load(job, source)) {
        return false;
    }
    Png reader = {.job = job,
                  .source = source,
                  .input = cursor_big(source->whole),
                  .picture_at = chunk_offset(source->whole, "IDAT")};
    reader.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &reader, on_error, on_warning);
    reader.info = png_create_info_struct(reader.png);
    bool done = reader.info != NULL ? render(&reader) : job_fault(job, ENOMEM, "starting libpng");
    png_destroy_read_struct(&reader.png, &reader.info, NULL);
    g_free(reader.inflated);
    free(reader.whole);
    return done;
}

const Reader png_reader = {.format = "PNG", .sniff = sniff, .read = read_png};
