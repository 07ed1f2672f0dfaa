/* BMP's headers, from OS/2 1.x to Windows V5, and its palette. */
#include "convert/formats/bmp/bmp.h"
#include "convert/formats/shared/ending.h"
#include "convert/formats/shared/text.h"

#include <glib.h>
#include <stdlib.h>

enum {
    FILE_HEADER = 14,
    CORE_HEADER = 12,
    OS2_SHORT_HEADER = 16,
    INFO_HEADER = 40,
    V3_HEADER = 56,
    OS2_HEADER = 64,
    V4_HEADER = 108,
    V5_HEADER = 124,
    COLOUR_SPACE_AT = 56,
    PROFILE_AT = 112,
    PROFILE_EMBEDDED = 0x4D424544,
};

static const double INCHES_PER_METRE = 1 / 0.0254;

bool bmp_is_header_size(uint32_t size)
{
    return size == CORE_HEADER || size == V4_HEADER || size == V5_HEADER ||
           (size >= OS2_SHORT_HEADER && size <= OS2_HEADER && size % 4 == 0);
}

static void read_masks(Cursor file, uint32_t header_size, BmpHeader *header)
{
    static const uint32_t five_bits[4] = {0x7C00, 0x03E0, 0x001F};
    static const uint32_t eight_bits[4] = {0xFF0000, 0xFF00, 0xFF};
    memcpy(header->masks, header->bits == 16 ? five_bits : eight_bits, sizeof header->masks);
    bool has_alpha = header->compression == BMP_ALPHA_BIT_FIELDS;
    if (has_alpha || header->compression == BMP_BIT_FIELDS) {
        cursor_seek(&file, FILE_HEADER + INFO_HEADER);
        for (int i = 0; i < (has_alpha || header_size >= V3_HEADER ? 4 : 3); i++) {
            header->masks[i] = cursor_u32(&file);
        }
    }
}

static void read_palette(Cursor file, uint32_t header_size, BmpHeader *header)
{
    size_t entry_size = header_size == CORE_HEADER ? 3 : 4;
    cursor_seek(&file, FILE_HEADER + header_size);
    for (size_t i = 0; i < 256 && file.at + entry_size <= header->pixels_offset; i++) {
        uint64_t colour = cursor_number(&file, entry_size);
        header->palette[i][0] = (uint8_t)(colour >> 16);
        header->palette[i][1] = (uint8_t)(colour >> 8);
        header->palette[i][2] = (uint8_t)colour;
    }
}

static void find_profile(Cursor info, BmpHeader *header)
{
    cursor_seek(&info, COLOUR_SPACE_AT);
    if (cursor_u32(&info) == PROFILE_EMBEDDED) {
        cursor_seek(&info, PROFILE_AT);
        header->profile_offset = FILE_HEADER + (uint64_t)cursor_u32(&info);
        header->profile_size = cursor_u32(&info);
    }
}

static bool check_form(Job *job, const Source *source, uint32_t header_size, const BmpHeader *bmp)
{
    uint32_t bits = bmp->bits;
    bool is_os2 = header_size == OS2_HEADER && bmp->compression > BMP_RLE4;
    if (is_os2 || bmp->compression > BMP_ALPHA_BIT_FIELDS || bits == 64) {
        return job_refuse(job, CAUSE_UNSUPPORTED_FORM, "compression %u at %u bits a pixel",
                          bmp->compression, bits);
    }
    bool fits = bmp->compression == BMP_JPEG || bmp->compression == BMP_PNG || bits == 16 ||
                bits == 24 || bits == 32;
    if (bmp->compression == BMP_RLE8 || bmp->compression == BMP_RLE4) {
        fits = bits == (bmp->compression == BMP_RLE8 ? 8 : 4);
    } else if (bmp->compression == BMP_PLAIN) {
        fits |= bits == 1 || bits == 2 || bits == 4 || bits == 8;
    }
    return (fits && bmp->pixels_offset >= FILE_HEADER + header_size) ||
           ending_refuse_undecodable(job, source, "the header contradicts itself");
}

bool bmp_read_header(Job *job, const Source *source, BmpHeader *header)
{
    Cursor file = cursor_little(source->head);
    cursor_seek(&file, FILE_HEADER - 4);
    *header = (BmpHeader){.page.model = MODEL_RGB, .pixels_offset = cursor_u32(&file)};
    uint32_t header_size = cursor_u32(&file);
    if (header->pixels_offset >= source->size) {
        return job_refuse(job, CAUSE_CUT_SHORT, "the file ends before its pixels");
    }

    /* Fields past the end of a short header read as zero, which is their default. */
    Cursor info = cursor_little(span_first(span_from(source->head, FILE_HEADER), header_size));
    cursor_seek(&info, 4);
    size_t side_size = header_size == CORE_HEADER ? 2 : 4;
    int64_t width = (int32_t)cursor_number(&info, side_size);
    int64_t height = (int32_t)cursor_number(&info, side_size);
    cursor_take(&info, 2);
    header->bits = cursor_u16(&info);
    header->compression = cursor_u32(&info);
    cursor_take(&info, 4);
    header->page.x_dpi = (int32_t)cursor_u32(&info) / INCHES_PER_METRE;
    header->page.y_dpi = (int32_t)cursor_u32(&info) / INCHES_PER_METRE;
    header->page.width = (uint32_t)MAX(width, 0);
    header->page.height = (uint32_t)llabs(height);
    header->top_down = height < 0;

    read_masks(file, header_size, header);
    read_palette(file, header_size, header);
    find_profile(info, header);
    return check_form(job, source, header_size, header) &&
           job_allow_size(job, header->page.width, header->page.height);
}
