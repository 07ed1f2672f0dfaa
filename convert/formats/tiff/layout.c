/* From a TIFF directory's tags to the page that its samples make. */
#include "convert/formats/shared/rows.h"
#include "convert/formats/tiff/tiff.h"

static uint16_t short_field(TIFF *tiff, uint32_t tag)
{
    uint16_t value = 0;
    TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

static void read_density(TIFF *tiff, Page *page)
{
    float x = 0;
    float y = 0;
    TIFFGetField(tiff, TIFFTAG_XRESOLUTION, &x);
    TIFFGetField(tiff, TIFFTAG_YRESOLUTION, &y);
    uint16_t unit = short_field(tiff, TIFFTAG_RESOLUTIONUNIT);
    /* With no unit, the two numbers still give the shape of a pixel. */
    page->pixel_aspect = x > 0 ? y / x : 0;
    if (unit != RESUNIT_NONE) {
        double scale = unit == RESUNIT_CENTIMETER ? 2.54 : 1;
        page->x_dpi = x * scale;
        page->y_dpi = y * scale;
    }
}

/* Some writers fill the 16-bit table with 8-bit values. */
static bool read_palette(TIFF *tiff, TiffLayout *layout)
{
    uint16_t **palette = layout->palette;
    if (layout->bits > 16 ||
        !TIFFGetField(tiff, TIFFTAG_COLORMAP, &palette[0], &palette[1], &palette[2])) {
        return false;
    }
    for (size_t i = 0; i < 1U << layout->bits; i++) {
        if ((palette[0][i] | palette[1][i] | palette[2][i]) > UINT8_MAX) {
            layout->palette_shift = 8;
        }
    }
    return true;
}

static bool choose_model(const TiffFile *file, TiffLayout *layout)
{
    TIFF *tiff = file->tiff;
    Page *page = &layout->page;
    page->model = MODEL_RGB;
    switch (layout->photometric) {
    case PHOTOMETRIC_MINISWHITE:
    case PHOTOMETRIC_MINISBLACK:
        page->model = MODEL_GREY;
        return true;
    case PHOTOMETRIC_RGB:
        return true;
    case PHOTOMETRIC_PALETTE:
        page->sample = SAMPLE_U8;
        return read_palette(tiff, layout) || job_refuse(file->job, CAUSE_DAMAGED, "no palette");
    case PHOTOMETRIC_SEPARATED:
        page->model = MODEL_CMYK;
        return (layout->samples >= 4 && short_field(tiff, TIFFTAG_INKSET) == INKSET_CMYK) ||
               job_refuse(file->job, CAUSE_SPOT_INKS, "its inks are not CMYK");
    case PHOTOMETRIC_CIELAB:
    case PHOTOMETRIC_ICCLAB:
        page->model = MODEL_LAB;
        return (layout->samples >= 3 && page->sample != SAMPLE_F32) ||
               job_refuse(file->job, CAUSE_UNSUPPORTED_FORM, "this form of Lab is not read");
    case PHOTOMETRIC_YCBCR:
        if (layout->compression == COMPRESSION_JPEG && !layout->is_planar) {
            TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
            return true;
        }
        __attribute__((fallthrough));
    default:
        layout->needs_rgba = true;
        page->sample = SAMPLE_U8;
        return true;
    }
}

/* An extra sample of no stated kind is a saved selection or a spot ink, not transparency. */
static void find_alpha(TIFF *tiff, uint16_t colours, TiffLayout *layout)
{
    uint16_t count = 0;
    const uint16_t *kinds = NULL;
    TIFFGetFieldDefaulted(tiff, TIFFTAG_EXTRASAMPLES, &count, &kinds);
    for (uint16_t i = 0; i < count && layout->page.alpha == ALPHA_NONE; i++) {
        layout->alpha_sample = (uint16_t)(layout->samples - count + i);
        if (kinds[i] != EXTRASAMPLE_UNSPECIFIED && layout->alpha_sample >= colours) {
            layout->page.alpha =
                kinds[i] == EXTRASAMPLE_ASSOCALPHA ? ALPHA_PREMULTIPLIED : ALPHA_STRAIGHT;
        }
    }
}

static bool has_readable_samples(const TiffLayout *layout)
{
    uint16_t bits = layout->bits;
    if (layout->format == SAMPLEFORMAT_IEEEFP) {
        return bits == 16 || bits == 24 || bits == 32 || bits == 64;
    }
    return layout->format <= SAMPLEFORMAT_VOID && bits >= 1 && bits <= 32;
}

bool tiff_read_layout(const TiffFile *file, TiffLayout *layout)
{
    TIFF *tiff = file->tiff;
    *layout = (TiffLayout){
        .compression = short_field(tiff, TIFFTAG_COMPRESSION),
        .format = short_field(tiff, TIFFTAG_SAMPLEFORMAT),
        .bits = short_field(tiff, TIFFTAG_BITSPERSAMPLE),
        .samples = short_field(tiff, TIFFTAG_SAMPLESPERPIXEL),
        .is_planar = short_field(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE,
    };
    if (!TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &layout->photometric)) {
        layout->photometric = layout->samples >= 3 ? PHOTOMETRIC_RGB
                              : layout->bits == 1  ? PHOTOMETRIC_MINISWHITE
                                                   : PHOTOMETRIC_MINISBLACK;
    }
    Page *page = &layout->page;
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &page->width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &page->height);
    page->orientation = (uint8_t)short_field(tiff, TIFFTAG_ORIENTATION);
    page->sample = layout->format == SAMPLEFORMAT_IEEEFP ? SAMPLE_F32
                   : layout->bits > 8                    ? SAMPLE_U16
                                                         : SAMPLE_U8;
    read_density(tiff, page);
    uint32_t icc_size = 0;
    TIFFGetField(tiff, TIFFTAG_ICCPROFILE, &icc_size, &page->colour.icc.data);
    page->colour.icc.size = icc_size;

    if (!TIFFIsCODECConfigured(layout->compression) || !has_readable_samples(layout)) {
        return job_refuse(file->job, CAUSE_UNSUPPORTED_FORM,
                          "compression %u, sample format %u, %u bits", layout->compression,
                          layout->format, layout->bits);
    }
    if (!job_allow_size(file->job, page->width, page->height) || !choose_model(file, layout)) {
        return false;
    }
    if (layout->needs_rgba) {
        return true;
    }
    uint16_t colours = layout->palette[0] ? 1 : (uint16_t)model_channels(page->model);
    find_alpha(tiff, colours, layout);
    return layout->samples >= colours ||
           job_refuse(file->job, CAUSE_DAMAGED, "too few samples for its kind of colour");
}
