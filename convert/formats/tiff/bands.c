/* Decodes a TIFF page one band at a time: a strip, a row of tiles, or one row of a huge strip. */
#include "convert/formats/shared/rows.h"
#include "convert/formats/tiff/tiff.h"

enum {
    HUGE_STRIP = 48 << 20, /* whole strips inflate faster, so rows are for those past this size */
    LOST_FAX_ROWS_IN = 20,
    LOST_LAST_ROWS = 2,
};

typedef struct {
    TiffFile *file;
    const TiffLayout *layout;
    uint32_t piece_width, height; /* of each strip or tile */
    uint32_t across;              /* pieces in a band */
    uint16_t planes;
    uint64_t piece_size, piece_row_size;
    bool by_row;
    uint8_t *pieces;
    TIFFRGBAImage rgba;
} Bands;

/*
 * A Group 3 line that arrived garbled costs one row, and some scanners end Group 4 data a line
 * early. Any other damage spreads over the page.
 */
static bool is_damage_harmless(const Bands *bands, uint32_t y)
{
    const TiffFile *file = bands->file;
    uint32_t height = bands->layout->page.height;
    if (file->complaints == 0 || file->is_blank_at_end) {
        return file->complaints == 0;
    }
    switch (bands->layout->compression) {
    case COMPRESSION_CCITTRLE:
    case COMPRESSION_CCITTFAX3:
        return file->complaints <= height / LOST_FAX_ROWS_IN;
    case COMPRESSION_CCITTFAX4:
        return (bands->by_row ? y : y + file->first_bad_line) + LOST_LAST_ROWS >= height;
    default:
        return false;
    }
}

static bool decode_piece(Bands *bands, uint16_t plane, uint32_t x, uint32_t y, uint8_t *into)
{
    TIFF *tiff = bands->file->tiff;
    if (bands->layout->needs_rgba) {
        bands->rgba.row_offset = (int)y;
        return TIFFRGBAImageGet(&bands->rgba, (uint32_t *)into, bands->piece_width,
                                MIN(bands->height, bands->layout->page.height - y));
    }
    if (bands->by_row) {
        return TIFFReadScanline(tiff, into, y, 0) > 0;
    }
    tmsize_t size = (tmsize_t)bands->piece_size;
    return TIFFIsTiled(tiff)
               ? TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, x, y, 0, plane), into, size) > 0
               : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, y, plane), into, size) > 0;
}

static void unpack_rgba(const uint32_t *packed, uint8_t *row, size_t width)
{
    for (size_t x = 0; x < width; x++) {
        *row++ = TIFFGetR(packed[x]);
        *row++ = TIFFGetG(packed[x]);
        *row++ = TIFFGetB(packed[x]);
    }
}

static bool make_row(Job *job, void *state, uint32_t y, uint8_t *row)
{
    (void)job;
    Bands *bands = state;
    const TiffLayout *layout = bands->layout;
    uint32_t width = layout->page.width;
    size_t pixel_size = rows_size(&layout->page) / width;
    uint8_t *piece = bands->pieces;
    for (uint16_t plane = 0; plane < bands->planes; plane++) {
        for (uint32_t i = 0; i < bands->across; i++, piece += bands->piece_size) {
            uint32_t x = i * bands->piece_width;
            if (y % bands->height == 0 &&
                (!decode_piece(bands, plane, x, y, piece) || !is_damage_harmless(bands, y))) {
                return tiff_file_refuse(bands->file);
            }
            const uint8_t *stored = piece + y % bands->height * bands->piece_row_size;
            if (layout->needs_rgba) {
                unpack_rgba((const uint32_t *)stored, row, width);
            } else {
                tiff_unpack(layout, plane, stored, row + x * pixel_size,
                            MIN(bands->piece_width, width - x));
            }
        }
    }
    return true;
}

static void measure(Bands *bands)
{
    TIFF *tiff = bands->file->tiff;
    const TiffLayout *layout = bands->layout;
    const Page *page = &layout->page;
    bands->planes = layout->is_planar ? layout->samples : 1;
    bands->piece_width = page->width;
    if (TIFFIsTiled(tiff)) {
        TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &bands->piece_width);
        TIFFGetField(tiff, TIFFTAG_TILELENGTH, &bands->height);
        bands->piece_row_size = TIFFTileRowSize64(tiff);
    } else {
        TIFFGetFieldDefaulted(tiff, TIFFTAG_ROWSPERSTRIP, &bands->height);
        bands->piece_row_size = TIFFScanlineSize64(tiff);
        bands->by_row =
            bands->planes == 1 && !layout->needs_rgba && TIFFStripSize64(tiff) > HUGE_STRIP;
        bands->height = bands->by_row ? 1 : MIN(bands->height, page->height);
    }
    if (layout->needs_rgba) {
        bands->planes = 1;
        bands->piece_width = page->width;
        bands->piece_row_size = sizeof(uint32_t) * (uint64_t)page->width;
    }
}

/* What libtiff holds beside our band: the largest piece as it is stored. */
static uint64_t stored_piece_size(const TiffFile *file)
{
    TIFF *tiff = file->tiff;
    uint32_t count = TIFFIsTiled(tiff) ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
    uint64_t largest = 0;
    for (uint32_t i = 0; i < count; i++) {
        largest = MAX(largest, TIFFGetStrileByteCount(tiff, i));
    }
    return MIN(largest, file->source->size);
}

static bool render_bands(Bands *bands)
{
    TiffFile *file = bands->file;
    measure(bands);
    if (!bands->piece_width || !bands->height || !bands->piece_row_size) {
        return tiff_file_refuse(file);
    }
    bands->across = (bands->layout->page.width - 1) / bands->piece_width + 1;
    bands->piece_size = bands->piece_row_size * bands->height;
    double size = (double)bands->piece_row_size * bands->height * bands->across * bands->planes;
    uint64_t reserved =
        (uint64_t)MIN(size, 1e18) * (bands->layout->needs_rgba ? 2 : 1) + stored_piece_size(file);
    if (!job_reserve(file->job, reserved)) {
        return false;
    }
    g_autofree uint8_t *pieces = g_malloc0((size_t)size);
    bands->pieces = pieces;
    file->complaints = 0;
    bool rendered = rows_render(file->job, bands->layout->page, make_row, bands);
    job_release(file->job, reserved);
    return rendered;
}

bool tiff_render(TiffFile *file, const TiffLayout *layout)
{
    Bands bands = {.file = file, .layout = layout};
    if (!layout->needs_rgba) {
        return render_bands(&bands);
    }
    char problem[1024];
    if (!TIFFRGBAImageBegin(&bands.rgba, file->tiff, true, problem)) {
        return job_refuse(file->job, CAUSE_UNSUPPORTED_FORM, "%s", problem);
    }
    bands.rgba.req_orientation = bands.rgba.orientation; /* the pipeline does the turning */
    bool rendered = render_bands(&bands);
    TIFFRGBAImageEnd(&bands.rgba);
    return rendered;
}
