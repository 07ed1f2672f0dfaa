/* Exif through libexif. Outputs get a list of allowed tags, so that nothing private slips by. */
#include "convert/render/exif.h"

#include "convert/page.h"

enum { SEGMENT_MOST = 65533, VALUE_MOST = 2048, UNIT_INCH = 2, UNIT_CENTIMETRE = 3 };

static const struct {
    ExifIfd ifd;
    ExifTag tag;
} kept_tags[] = {
    {EXIF_IFD_0, EXIF_TAG_MAKE},
    {EXIF_IFD_0, EXIF_TAG_MODEL},
    {EXIF_IFD_0, EXIF_TAG_DATE_TIME},
    {EXIF_IFD_0, EXIF_TAG_ARTIST},
    {EXIF_IFD_0, EXIF_TAG_COPYRIGHT},
    {EXIF_IFD_EXIF, EXIF_TAG_DATE_TIME_ORIGINAL},
    {EXIF_IFD_EXIF, EXIF_TAG_DATE_TIME_DIGITIZED},
    {EXIF_IFD_EXIF, EXIF_TAG_OFFSET_TIME_ORIGINAL},
    {EXIF_IFD_EXIF, EXIF_TAG_SUB_SEC_TIME_ORIGINAL},
    {EXIF_IFD_EXIF, EXIF_TAG_EXPOSURE_TIME},
    {EXIF_IFD_EXIF, EXIF_TAG_FNUMBER},
    {EXIF_IFD_EXIF, EXIF_TAG_ISO_SPEED_RATINGS},
    {EXIF_IFD_EXIF, EXIF_TAG_FOCAL_LENGTH},
    {EXIF_IFD_EXIF, EXIF_TAG_LENS_MODEL},
};

ExifData *exif_parse(Span tiff)
{
    const Span mark = EXIF_MARK;
    /* Some writers of WebP and PNG leave JPEG's label on. */
    if (span_has(tiff, 0, mark)) {
        tiff = (Span){tiff.data + mark.size, tiff.size - mark.size};
    }
    if (tiff.size == 0) {
        return NULL;
    }
    size_t size = MIN(tiff.size, SEGMENT_MOST);
    g_autofree uint8_t *segment = g_malloc(mark.size + size);
    memcpy(segment, mark.data, mark.size);
    memcpy(segment + mark.size, tiff.data, size);
    ExifData *exif = exif_data_new();
    exif_data_unset_option(exif, EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);
    exif_data_load_data(exif, segment, (unsigned)(mark.size + size));
    return exif;
}

/* 0 if the tag is missing or holds no number. */
static double number(ExifData *exif, ExifTag tag)
{
    const ExifEntry *entry = exif_content_get_entry(exif->ifd[EXIF_IFD_0], tag);
    if (entry == NULL || entry->components == 0 ||
        entry->size < exif_format_get_size(entry->format)) {
        return 0;
    }
    ExifByteOrder order = exif_data_get_byte_order(exif);
    if (entry->format == EXIF_FORMAT_RATIONAL) {
        ExifRational value = exif_get_rational(entry->data, order);
        return value.denominator != 0 ? (double)value.numerator / value.denominator : 0;
    }
    if (entry->format == EXIF_FORMAT_LONG) {
        return exif_get_long(entry->data, order);
    }
    return entry->format == EXIF_FORMAT_SHORT ? exif_get_short(entry->data, order) : 0;
}

ExifFacts exif_facts(ExifData *exif)
{
    if (exif == NULL) {
        return (ExifFacts){0};
    }
    double orientation = number(exif, EXIF_TAG_ORIENTATION);
    double unit = number(exif, EXIF_TAG_RESOLUTION_UNIT);
    double per_inch = unit == UNIT_CENTIMETRE ? 2.54 : unit == UNIT_INCH || unit == 0 ? 1 : 0;
    const ExifEntry *index = exif_content_get_entry(exif->ifd[EXIF_IFD_INTEROPERABILITY],
                                                    EXIF_TAG_INTEROPERABILITY_INDEX);
    return (ExifFacts){
        .orientation = orientation <= 8 ? (uint8_t)orientation : 0,
        .x_dpi = number(exif, EXIF_TAG_X_RESOLUTION) * per_inch,
        .y_dpi = number(exif, EXIF_TAG_Y_RESOLUTION) * per_inch,
        .adobe_rgb = index != NULL && span_has((Span){index->data, index->size}, 0, SPAN_OF("R03")),
    };
}

/* The entry belongs to `exif`. It starts with libexif's default for the tag. */
static ExifEntry *add_default(ExifData *exif, ExifIfd ifd, ExifTag tag)
{
    ExifEntry *entry = exif_entry_new();
    entry->tag = tag;
    exif_content_add_entry(exif->ifd[ifd], entry);
    exif_entry_initialize(entry, tag);
    exif_entry_unref(entry);
    return entry;
}

static bool copy_kept_tags(ExifData *source, ExifData *exif)
{
    bool any = false;
    for (size_t i = 0; i < G_N_ELEMENTS(kept_tags); i++) {
        const ExifEntry *from = exif_data_get_entry(source, kept_tags[i].tag);
        if (from != NULL && from->size > 0 && from->size <= VALUE_MOST) {
            ExifEntry *entry = exif_entry_new();
            entry->tag = from->tag;
            entry->format = from->format;
            entry->components = from->components;
            entry->size = from->size;
            entry->data = g_memdup2(from->data, from->size);
            exif_content_add_entry(exif->ifd[kept_tags[i].ifd], entry);
            exif_entry_unref(entry);
            any = true;
        }
    }
    return any;
}

GBytes *exif_for_output(ExifData *source, uint32_t width, uint32_t height, uint16_t dpi)
{
    if (source == NULL) {
        return NULL;
    }
    ExifByteOrder order = exif_data_get_byte_order(source);
    g_autoptr(ExifData) exif = exif_data_new();
    exif_data_set_byte_order(exif, order);
    if (!copy_kept_tags(source, exif)) {
        return NULL;
    }
    exif_set_short(add_default(exif, EXIF_IFD_0, EXIF_TAG_ORIENTATION)->data, order, 1);
    if (dpi > 0) {
        ExifRational density = {dpi, 1};
        exif_set_rational(add_default(exif, EXIF_IFD_0, EXIF_TAG_X_RESOLUTION)->data, order,
                          density);
        exif_set_rational(add_default(exif, EXIF_IFD_0, EXIF_TAG_Y_RESOLUTION)->data, order,
                          density);
        exif_set_short(add_default(exif, EXIF_IFD_0, EXIF_TAG_RESOLUTION_UNIT)->data, order,
                       UNIT_INCH);
    }
    add_default(exif, EXIF_IFD_0, EXIF_TAG_YCBCR_POSITIONING);
    /* The lens and the time zone are newer than libexif's default. */
    ExifEntry *version = add_default(exif, EXIF_IFD_EXIF, EXIF_TAG_EXIF_VERSION);
    memcpy(version->data, "0232", version->size);
    add_default(exif, EXIF_IFD_EXIF, EXIF_TAG_COMPONENTS_CONFIGURATION);
    add_default(exif, EXIF_IFD_EXIF, EXIF_TAG_FLASH_PIX_VERSION);
    exif_set_short(add_default(exif, EXIF_IFD_EXIF, EXIF_TAG_COLOR_SPACE)->data, order, 1);
    exif_set_long(add_default(exif, EXIF_IFD_EXIF, EXIF_TAG_PIXEL_X_DIMENSION)->data, order, width);
    exif_set_long(add_default(exif, EXIF_IFD_EXIF, EXIF_TAG_PIXEL_Y_DIMENSION)->data, order,
                  height);
    unsigned char *bytes = NULL;
    unsigned size = 0;
    exif_data_save_data(exif, &bytes, &size);
    return g_bytes_new_with_free_func(bytes, size, free, bytes);
}
