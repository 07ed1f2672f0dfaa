/* A Photoshop file up to its merged picture: header, palette, resources, and a look at the layers.
 */
#include "convert/formats/psd/psd.h"
#include "convert/formats/shared/ending.h"

enum {
    RESOURCE_RESOLUTION = 1005,
    RESOURCE_CHANNEL_NAMES = 1006,
    RESOURCE_OLD_CHANNEL_DISPLAY = 1007,
    RESOURCE_PROFILE = 1039,
    RESOURCE_CLEAR_INDEX = 1047,
    RESOURCE_VERSION = 1057,
    RESOURCE_EXIF = 1058,
    RESOURCE_PIXEL_ASPECT = 1064,
    RESOURCE_CHANNEL_DISPLAY = 1077,
    SPOT_CHANNEL = 2,
    CHANNEL_KIND_AT = 12,
};

/* Each record gives the colour, opacity and kind of one channel beyond the process colours. */
static bool has_spot_channel(Cursor records, size_t record_size)
{
    while (cursor_left(&records) >= record_size) {
        if (cursor_take(&records, record_size).data[CHANNEL_KIND_AT] == SPOT_CHANNEL) {
            return true;
        }
    }
    return false;
}

static double read_double(Cursor *data)
{
    uint64_t bits = cursor_number(data, 8);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static void use_resource(PsdHeader *header, uint16_t id, Cursor data)
{
    switch (id) {
    case RESOURCE_RESOLUTION:
        header->page.x_dpi = cursor_u32(&data) / 65536.0;
        break;
    case RESOURCE_PIXEL_ASPECT:
        cursor_take(&data, 4);
        header->page.pixel_aspect = read_double(&data);
        break;
    case RESOURCE_PROFILE:
        header->page.colour.icc = data.bytes;
        break;
    case RESOURCE_EXIF:
        header->page.exif = data.bytes;
        break;
    case RESOURCE_CLEAR_INDEX:
        header->clear_index = cursor_u16(&data);
        break;
    case RESOURCE_CHANNEL_NAMES:
        header->is_from_photoshop = true;
        break;
    case RESOURCE_VERSION:
        header->is_from_photoshop = true;
        cursor_take(&data, 4);
        header->lacks_merged = cursor_u8(&data) == 0 && !data.overrun;
        break;
    case RESOURCE_OLD_CHANNEL_DISPLAY:
        header->has_spot_inks |= has_spot_channel(data, 14);
        break;
    case RESOURCE_CHANNEL_DISPLAY:
        cursor_take(&data, 4);
        header->has_spot_inks |= has_spot_channel(data, 13);
        break;
    default:
        break;
    }
}

static void read_resources(PsdHeader *header, Cursor resources)
{
    while (cursor_left(&resources) > 0) {
        cursor_take(&resources, 4); /* "8BIM", or another program's mark */
        uint16_t id = cursor_u16(&resources);
        cursor_take(&resources, cursor_u8(&resources) | 1U); /* a name, padded to even */
        uint32_t size = cursor_u32(&resources);
        Span data = cursor_take(&resources, size);
        if (!resources.overrun) {
            use_resource(header, id, cursor_big(data));
        }
        cursor_take(&resources, size % 2);
    }
    header->page.y_dpi = header->page.x_dpi * (header->page.pixel_aspect ?: 1);
}

/* A cursor on up to `size` bytes; empty at the end of the file. */
static Cursor peek(Job *job, Window *window, uint64_t offset, size_t size)
{
    uint64_t file_size = window->source->size;
    size = offset < file_size ? (size_t)MIN(size, file_size - offset) : 0;
    const uint8_t *bytes = size ? window_at(job, window, offset, size) : NULL;
    return cursor_big((Span){bytes, bytes ? size : 0});
}

/* Steps over a length and what it measures, and returns the length. Stops at the end of the file.
 */
static uint64_t skip_section(Job *job, Window *window, uint64_t *offset, size_t length_size)
{
    Cursor field = peek(job, window, *offset, length_size);
    uint64_t length = cursor_number(&field, length_size);
    length = MIN(length, window->source->size);
    *offset += length_size + length;
    return length;
}

/*
 * A negative count says that the first extra channel is the merged picture's transparency. Painting
 * programs leave that out, but have no other use for the channel.
 */
static void count_layers(Job *job, Window *window, uint64_t offset, PsdHeader *header)
{
    Cursor field = peek(job, window, offset, 2);
    int16_t count = (int16_t)cursor_u16(&field);
    header->has_layers |= count != 0;
    header->has_transparency |= count < 0 || (count > 0 && !header->is_from_photoshop);
}

static bool key_is_among(Span key, const char *keys)
{
    for (; *keys; keys += 4) {
        if (span_has(key, 0, (Span){(const uint8_t *)keys, 4})) {
            return true;
        }
    }
    return false;
}

/* Deep files keep their layers, and the mark of transparency, in tagged blocks. */
static void read_tagged_blocks(Job *job, Window *window, uint64_t offset, PsdHeader *header)
{
    while (offset + 12 <= header->merged_offset) {
        Cursor block = peek(job, window, offset, 8);
        Span signature = cursor_take(&block, 4);
        Span key = cursor_take(&block, 4);
        if (!key_is_among(signature, "8BIM8B64")) {
            return;
        }
        bool holds_layers = key_is_among(key, "Lr16Lr32Layr");
        bool marks_transparency = key_is_among(key, "MtrnMt16Mt32");
        bool is_wide =
            holds_layers || marks_transparency || key_is_among(key, "LMskAlphFMsklnk2FEidFXidPxSD");
        offset += 8;
        uint64_t length = skip_section(job, window, &offset, header->is_large && is_wide ? 8 : 4);
        header->has_transparency |= marks_transparency;
        if (holds_layers && length >= 2) {
            count_layers(job, window, offset - length, header);
        }
        offset += -length % 4;
    }
}

static void read_layers(Job *job, Window *window, uint64_t offset, PsdHeader *header)
{
    size_t length_size = header->is_large ? 8 : 4;
    header->merged_offset = offset;
    if (skip_section(job, window, &header->merged_offset, length_size) < length_size) {
        return;
    }
    offset += length_size;
    uint64_t length = skip_section(job, window, &offset, length_size);
    if (length >= 2) {
        count_layers(job, window, offset - length, header);
    }
    skip_section(job, window, &offset, 4); /* the global mask */
    read_tagged_blocks(job, window, offset, header);
}

bool psd_read_header(Job *job, const Source *source, PsdHeader *header)
{
    Cursor head = cursor_big(source->head);
    cursor_take(&head, 4);
    *header = (PsdHeader){.is_large = cursor_u16(&head) == 2,
                          .clear_index = UINT32_MAX,
                          .page.orientation = 1,
                          .resources.source = source};
    cursor_take(&head, 6);
    header->channels = cursor_u16(&head);
    header->page.height = cursor_u32(&head);
    header->page.width = cursor_u32(&head);
    header->depth = cursor_u16(&head);
    header->mode = cursor_u16(&head);
    uint64_t offset = head.at;
    cursor_take(&head, 4);
    if (head.overrun) {
        return job_refuse(job, CAUSE_CUT_SHORT, "the file ends in its header");
    }
    if (!job_allow_size(job, header->page.width, header->page.height)) {
        return false;
    }

    g_auto(Window) window = {.source = source};
    if (skip_section(job, &window, &offset, 4) >= PSD_PALETTE_SIZE &&
        !source_read(job, source, head.at, header->palette, PSD_PALETTE_SIZE)) {
        return false;
    }
    uint64_t size = skip_section(job, &window, &offset, 4);
    if (!job_reserve(job, size)) {
        return false;
    }
    read_resources(header, peek(job, &header->resources, offset - size, (size_t)size));
    read_layers(job, &window, offset, header);
    if (header->merged_offset + 2 > source->size) {
        return job_refuse(job, CAUSE_CUT_SHORT, "the file ends before its merged picture");
    }
    /* A picture that is all black still has a layer section, or at least resources, before it. */
    return ending_of_content(job, source) + 64 > header->merged_offset || ending_refuse_zeros(job);
}
