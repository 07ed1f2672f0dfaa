/* What a container says about its picture, put into the form that the pipeline reads: Exif. */
#include "convert/formats/shared/facts.h"

#include "convert/page.h"

#include <libexif/exif-data.h>
#include <stdlib.h>

static const ExifTag TAGS[FACT_COUNT] = {
    [FACT_MAKE] = EXIF_TAG_MAKE,
    [FACT_MODEL] = EXIF_TAG_MODEL,
    [FACT_ARTIST] = EXIF_TAG_ARTIST,
    [FACT_COPYRIGHT] = EXIF_TAG_COPYRIGHT,
    [FACT_DATE] = EXIF_TAG_DATE_TIME_ORIGINAL,
};

Fact fact_of_tag(uint16_t tag)
{
    Fact fact = 0;
    while (fact < FACT_COUNT && TAGS[fact] != tag) {
        fact++;
    }
    return fact;
}

/* Returns the new entry's bytes, for the caller to fill. */
static uint8_t *add_entry(ExifContent *directory, ExifTag tag, ExifFormat format, size_t count)
{
    ExifEntry *entry = exif_entry_new();
    entry->tag = tag;
    entry->format = format;
    entry->components = count;
    entry->size = (unsigned)count * exif_format_get_size(format);
    uint8_t *bytes = entry->data = g_malloc0(entry->size);
    exif_content_add_entry(directory, entry);
    exif_entry_unref(entry);
    return bytes;
}

static void add_text(ExifContent *directory, ExifTag tag, const char *text)
{
    size_t size = strlen(text) + 1;
    if (size > 1) {
        memcpy(add_entry(directory, tag, EXIF_FORMAT_ASCII, size), text, size);
    }
}

static void add_short(ExifContent *directory, ExifTag tag, uint16_t value)
{
    if (value != 0) {
        exif_set_short(add_entry(directory, tag, EXIF_FORMAT_SHORT, 1), EXIF_BYTE_ORDER_MOTOROLA,
                       value);
    }
}

GBytes *facts_to_exif(const Facts *facts)
{
    ExifData *exif = exif_data_new();
    exif_data_set_byte_order(exif, EXIF_BYTE_ORDER_MOTOROLA);
    ExifContent *first = exif->ifd[EXIF_IFD_0];
    for (Fact fact = 0; fact < FACT_COUNT; fact++) {
        add_text(fact == FACT_DATE ? exif->ifd[EXIF_IFD_EXIF] : first, TAGS[fact],
                 facts->text[fact]);
    }
    add_short(first, EXIF_TAG_ORIENTATION, facts->orientation);
    if (facts->is_adobe_rgb) {
        add_short(exif->ifd[EXIF_IFD_EXIF], EXIF_TAG_COLOR_SPACE, UINT16_MAX);
        add_text(exif->ifd[EXIF_IFD_INTEROPERABILITY], EXIF_TAG_INTEROPERABILITY_INDEX, "R03");
    }
    uint8_t *saved = NULL;
    unsigned size = 0;
    exif_data_save_data(exif, &saved, &size);
    exif_data_unref(exif);
    return g_bytes_new_with_free_func(saved + EXIF_MARK.size, size - EXIF_MARK.size, free, saved);
}
