/* What a JPEG's application markers say of its picture. */
#include "convert/formats/jpeg/decoder.h"

enum { APP1 = JPEG_APP0 + 1, APP2 = JPEG_APP0 + 2, APP13 = JPEG_APP0 + 13 };

/* The rest of the marker after `label`; empty if it is another marker. */
static Span labelled(jpeg_saved_marker_ptr marker, int code, Span label)
{
    Span payload = {marker->data, marker->data_length};
    if (marker->marker != code || !span_has(payload, 0, label)) {
        return (Span){0};
    }
    return (Span){payload.data + label.size, payload.size - label.size};
}

static Span find(const JpegDecoder *decoder, int code, Span label)
{
    Span found = {0};
    for (jpeg_saved_marker_ptr marker = decoder->jpeg.marker_list;
         marker != NULL && found.size == 0; marker = marker->next) {
        found = labelled(marker, code, label);
    }
    return found;
}

/* Joins the chunks in the order of their numbers. Writers get the numbers wrong, so unlike
 * libjpeg's own reader this leaves lcms2 to judge the result. */
static uint8_t *join_profile(const JpegDecoder *decoder, Span *icc)
{
    Span chunks[UINT8_MAX + 1] = {0};
    for (jpeg_saved_marker_ptr marker = decoder->jpeg.marker_list; marker != NULL;
         marker = marker->next) {
        Span chunk = labelled(marker, APP2, SPAN_OF("ICC_PROFILE\0"));
        if (chunk.size > 2 && chunks[chunk.data[0]].size == 0) {
            chunks[chunk.data[0]] = (Span){chunk.data + 2, chunk.size - 2};
        }
    }
    GByteArray *profile = g_byte_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(chunks); i++) {
        g_byte_array_append(profile, chunks[i].data, (guint)chunks[i].size);
    }
    *icc = (Span){profile->data, profile->len};
    return g_byte_array_free(profile, FALSE);
}

/* Photoshop's resource 1005, with no name, holds each density per inch in 16.16 fixed point. */
static void read_photoshop_density(Span resources, Page *page)
{
    Span header = SPAN_OF("8BIM\x03\xed\0\0\0\0\0\x10");
    Cursor cursor = cursor_big(resources);
    cursor_seek(&cursor, span_find(resources, header) + header.size);
    page->x_dpi = cursor_u32(&cursor) / 65536.0;
    cursor_take(&cursor, 4);
    page->y_dpi = cursor_u32(&cursor) / 65536.0;
}

uint8_t *markers_describe(const JpegDecoder *decoder, Page *page)
{
    const struct jpeg_decompress_struct *jpeg = &decoder->jpeg;
    page->exif = find(decoder, APP1, EXIF_MARK);
    /* Of densities that disagree, JFIF's counts, then Photoshop's, then Exif's. */
    if (jpeg->density_unit == 1 || jpeg->density_unit == 2) {
        double per_inch = jpeg->density_unit == 2 ? 2.54 : 1;
        page->x_dpi = jpeg->X_density * per_inch;
        page->y_dpi = jpeg->Y_density * per_inch;
    } else {
        read_photoshop_density(find(decoder, APP13, SPAN_OF("Photoshop 3.0\0")), page);
        double aspect = jpeg->X_density > 0 ? (double)jpeg->Y_density / jpeg->X_density : 0;
        /* FFmpeg writes a pixel's width and height, where JFIF wants their inverses. */
        bool is_inverted = aspect > 0 && find(decoder, JPEG_COM, SPAN_OF("Lavc")).size > 0;
        page->pixel_aspect = is_inverted ? 1 / aspect : aspect;
    }
    return join_profile(decoder, &page->colour.icc);
}

/* Whether the multi-picture index calls the first picture one view of several, as in an MPO. */
static bool has_other_views(Span index)
{
    enum { TAG_ENTRIES = 0xb002, CLASS_MULTI_FRAME = 2 };
    Cursor cursor = span_has(index, 0, SPAN_OF("II")) ? cursor_little(index) : cursor_big(index);
    cursor_seek(&cursor, 4);
    cursor_seek(&cursor, cursor_u32(&cursor));
    for (uint16_t left = cursor_u16(&cursor); left > 0 && !cursor.overrun; left--) {
        uint16_t tag = cursor_u16(&cursor);
        cursor_take(&cursor, 6);
        uint32_t value = cursor_u32(&cursor);
        if (tag == TAG_ENTRIES) {
            cursor_seek(&cursor, value);
            return (cursor_u32(&cursor) >> 16 & 0xff) == CLASS_MULTI_FRAME;
        }
    }
    return false;
}

void markers_note_extras(const JpegDecoder *decoder)
{
    enum { SECOND_HEADER_SIZE = 8192 };
    Span index = find(decoder, APP2, SPAN_OF("MPF\0"));
    if (has_other_views(index)) {
        job_note(decoder->job, NOTE_FIRST_FRAME, 0);
    }
    /* A gain map is a second JPEG straight after the first, and its own markers name it. */
    const uint8_t *end = decoder->kept.scan.data + decoder->kept.scan.size;
    Span after = {
        end, MIN((size_t)(decoder->bytes.data + decoder->bytes.size - end), SECOND_HEADER_SIZE)};
    const Span names[] = {SPAN_OF("hdr-gain-map"), SPAN_OF("hdrgainmap"),
                          SPAN_OF("urn:iso:std:iso:ts:21496")};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (span_find(after, names[i]) < after.size) {
            job_note(decoder->job, NOTE_GAIN_MAP_DROPPED, 0);
        }
    }
}
