/* Photoshop's PSD and PSB: the merged picture that it saves beside the layers. */
#include "convert/formats/psd/psd.h"
#include "convert/formats/reader.h"
#include "convert/formats/shared/ending.h"
#include "convert/formats/shared/rows.h"

enum { MATTE_SAMPLE_ROWS = 64, MATTE_SLACK = 8 };

static bool sniff(Job *job, Source *source)
{
    if (span_has(source->head, 0, SPAN_OF("8BPS\0\2"))) {
        job_name_format(job, "PSB");
        return true;
    }
    return span_has(source->head, 0, SPAN_OF("8BPS\0\1"));
}

static bool make_bitmap_row(Job *job, void *state, uint32_t y, uint8_t *row)
{
    PsdPlanes *planes = state;
    const uint8_t *bits = psd_planes_row(job, planes, 0, y);
    for (size_t x = 0; bits && x < planes->header->page.width; x++) {
        row[x] = bits[x / 8] & 0x80 >> x % 8 ? 0 : 255;
    }
    return bits != NULL;
}

static bool make_indexed_row(Job *job, void *state, uint32_t y, uint8_t *row)
{
    PsdPlanes *planes = state;
    const PsdHeader *header = planes->header;
    const uint8_t *indices = psd_planes_row(job, planes, 0, y);
    for (size_t x = 0; indices && x < header->page.width; x++) {
        for (size_t channel = 0; channel < 3; channel++) {
            *row++ = header->palette[channel * 256 + indices[x]];
        }
        if (header->page.alpha != ALPHA_NONE) {
            *row++ = indices[x] == header->clear_index ? 0 : 255;
        }
    }
    return indices != NULL;
}

/* Puts one plane's samples into every `step`th place of the row. */
static void interleave(const PsdHeader *header, uint32_t plane, const uint8_t *restrict from,
                       void *restrict row, size_t step)
{
    size_t width = header->page.width;
    uint16_t invert = header->mode == PSD_CMYK && plane < 4 ? UINT16_MAX : 0;
    bool is_lab_axis = header->mode == PSD_LAB && (plane == 1 || plane == 2);
    if (header->depth == 8) {
        uint8_t *to = (uint8_t *)row + plane;
#pragma GCC unroll 8
        for (size_t x = 0; x < width; x++) {
            to[x * step] = (uint8_t)(from[x] ^ invert);
        }
    } else if (header->depth == 16) {
        for (size_t x = 0; x < width; x++) {
            uint32_t value = (uint32_t)(from[2 * x] << 8 | from[2 * x + 1]) ^ invert;
            value = is_lab_axis ? MIN(value + value / 256, UINT16_MAX) : value;
            ((uint16_t *)row)[x * step + plane] = (uint16_t)value;
        }
    } else {
        Cursor floats = cursor_big((Span){from, width * 4});
        for (size_t x = 0; x < width; x++) {
            ((uint32_t *)row)[x * step + plane] = cursor_u32(&floats);
        }
    }
}

static bool make_row(Job *job, void *state, uint32_t y, uint8_t *row)
{
    PsdPlanes *planes = state;
    uint32_t count = page_channels(&planes->header->page);
    for (uint32_t plane = 0; plane < count; plane++) {
        const uint8_t *samples = psd_planes_row(job, planes, plane, y);
        if (!samples) {
            return false;
        }
        interleave(planes->header, plane, samples, row, count);
    }
    return true;
}

/* A sample's share of full scale, out of 255. */
static int level(const uint8_t *samples, size_t x, uint32_t depth)
{
    if (depth < 32) {
        return samples[x * depth / 8];
    }
    Cursor field = cursor_big((Span){samples + x * 4, 4});
    union {
        uint32_t bits;
        float value;
    } sample = {cursor_u32(&field)};
    return sample.value > 0 ? (int)(MIN(sample.value, 1) * 255) : 0;
}

/*
 * Photoshop saves the merged colours already laid on white, so that using the transparency again
 * would bleach the edges. Other programs do not, which shows as pixels too dark for their opacity.
 */
static bool is_laid_on_white(Job *job, PsdPlanes *planes)
{
    const PsdHeader *header = planes->header;
    uint32_t colours = model_channels(header->page.model);
    uint32_t height = header->page.height;
    for (uint32_t y = 0; y < height; y += height / MATTE_SAMPLE_ROWS + 1) {
        const uint8_t *alpha = psd_planes_row(job, planes, colours, y);
        for (uint32_t plane = 0; plane < (header->mode == PSD_LAB ? 1 : colours); plane++) {
            const uint8_t *colour = psd_planes_row(job, planes, plane, y);
            for (size_t x = 0; alpha && colour && x < header->page.width; x++) {
                if (level(colour, x, header->depth) + level(alpha, x, header->depth) <
                    255 - MATTE_SLACK) {
                    return false;
                }
            }
        }
    }
    return true;
}

static bool choose_model(Job *job, const Source *source, PsdHeader *header)
{
    if (header->mode == PSD_MULTICHANNEL || header->mode == PSD_DUOTONE || header->has_spot_inks) {
        return job_refuse(job, CAUSE_SPOT_INKS, "the picture is made with spot inks");
    }
    uint32_t depth = header->depth;
    bool is_valid = depth == 8 || depth == 16;
    header->page.sample = depth == 32 ? SAMPLE_F32 : depth == 16 ? SAMPLE_U16 : SAMPLE_U8;
    switch (header->mode) {
    case PSD_BITMAP:
        header->page.colour.icc = (Span){0};
        is_valid = depth == 1;
        break;
    case PSD_INDEXED:
        header->page.model = MODEL_RGB;
        header->page.alpha = header->clear_index < 256 ? ALPHA_STRAIGHT : ALPHA_NONE;
        is_valid = depth == 8;
        break;
    case PSD_GREY:
    case PSD_RGB:
        header->page.model = header->mode == PSD_RGB ? MODEL_RGB : MODEL_GREY;
        is_valid |= depth == 32;
        break;
    case PSD_CMYK:
    case PSD_LAB:
        header->page.model = header->mode == PSD_LAB ? MODEL_LAB : MODEL_CMYK;
        break;
    default:
        is_valid = false;
    }
    uint32_t needed = header->mode == PSD_INDEXED ? 1 : model_channels(header->page.model);
    return (is_valid && header->channels >= needed) ||
           ending_refuse_undecodable(job, source, "the mode, depth and channels do not agree");
}

static bool render(Job *job, const Source *source, PsdHeader *header)
{
    g_auto(PsdPlanes) planes = {0};
    if (header->mode == PSD_BITMAP || header->mode == PSD_INDEXED) {
        RowMaker make = header->mode == PSD_BITMAP ? make_bitmap_row : make_indexed_row;
        return psd_planes_open(job, source, header, 1, &planes) &&
               rows_render(job, header->page, make, &planes);
    }
    uint32_t colours = model_channels(header->page.model);
    bool is_clear = header->has_transparency && header->channels > colours;
    if (!psd_planes_open(job, source, header, colours + is_clear, &planes)) {
        return false;
    }
    if (is_clear && is_laid_on_white(job, &planes)) {
        job_note(job, NOTE_TRANSPARENCY_ON_WHITE, 0);
    } else if (is_clear) {
        header->page.alpha = ALPHA_STRAIGHT;
    }
    return rows_render(job, header->page, make_row, &planes);
}

static bool check_merged(Job *job, const PsdHeader *header)
{
    return !(header->lacks_merged && header->has_layers) ||
           job_refuse(job, CAUSE_PSD_WITHOUT_MERGED, "saved without Maximize Compatibility");
}

static bool read_psd(Job *job, Source *source)
{
    PsdHeader header;
    bool done = psd_read_header(job, source, &header) && check_merged(job, &header) &&
                choose_model(job, source, &header) && render(job, source, &header);
    window_clear(&header.resources);
    return done;
}

const Reader psd_reader = {
    .format = "PSD", .traits = TRAIT_UNPROVEN_END, .sniff = sniff, .read = read_psd};
