/* TIFF's samples, of any width and kind, as the 8-bit, 16-bit or float samples of a page. */
#include "convert/formats/shared/rows.h"
#include "convert/formats/tiff/tiff.h"

#include <math.h>

/* libtiff gives whole bytes in the machine's order, and other widths as a big-endian stream. */
static uint64_t stored_bits(const uint8_t *stored, size_t index, unsigned bits)
{
    size_t first = index * bits;
    if (bits == 8) {
        return stored[index];
    }
    bool is_native = bits % 8 == 0;
    size_t size = (first % 8 + bits + 7) / 8;
    Cursor bytes = {.bytes = {stored + first / 8, size},
                    .little_endian = is_native && G_BYTE_ORDER == G_LITTLE_ENDIAN};
    uint64_t value = cursor_number(&bytes, size);
    return is_native ? value : value >> (size * 8 - first % 8 - bits) & ((1ULL << bits) - 1);
}

/* IEEE's half, single and double, and Adobe's 24-bit form. */
static float float_of_bits(uint64_t value, unsigned bits)
{
    int exponent_bits = bits == 16 ? 5 : bits == 24 ? 7 : bits == 32 ? 8 : 11;
    int fraction_bits = bits == 16 ? 10 : bits == 24 ? 16 : bits == 32 ? 23 : 52;
    int exponent = (int)(value >> fraction_bits & ((1U << exponent_bits) - 1));
    uint64_t fraction = (value & ((1ULL << fraction_bits) - 1)) | (uint64_t)(exponent > 0)
                                                                      << fraction_bits;
    int bias = (1 << (exponent_bits - 1)) - 1;
    float size = ldexpf((float)fraction, MAX(exponent, 1) - bias - fraction_bits);
    return value >> (bits - 1) ? -size : size;
}

/* What to exclusive-or with a stored whole number so that it counts up from zero as a page's do. */
static uint64_t flip_of(const TiffLayout *layout, uint32_t channel)
{
    uint64_t top_bit = 1ULL << (layout->bits - 1);
    bool is_axis = channel == 1 || channel == 2;
    bool is_signed =
        layout->photometric == PHOTOMETRIC_CIELAB ? is_axis : layout->format == SAMPLEFORMAT_INT;
    bool is_inverted = layout->photometric == PHOTOMETRIC_MINISWHITE && channel == 0;
    return (is_signed ? top_bit : 0) ^ (is_inverted ? 2 * top_bit - 1 : 0);
}

/* Fills one channel from every `step`th stored sample, beginning with `first`. */
static void unpack_channel(const TiffLayout *layout, uint32_t channel,
                           const uint8_t *restrict stored, size_t first, size_t step,
                           void *restrict pixels, size_t count)
{
    size_t channels = page_channels(&layout->page);
    unsigned bits = layout->bits;
    uint64_t flip = flip_of(layout, channel);
    uint8_t *bytes = (uint8_t *)pixels + channel;
    if (layout->palette[0] && channel < 3) {
        for (size_t x = 0; x < count; x++) {
            uint16_t value = layout->palette[channel][stored_bits(stored, first + x * step, bits)];
            bytes[x * channels] = (uint8_t)(value >> layout->palette_shift);
        }
    } else if (layout->page.sample == SAMPLE_F32) {
        bool is_inverted = layout->photometric == PHOTOMETRIC_MINISWHITE && channel == 0;
        for (size_t x = 0; x < count; x++) {
            float value = float_of_bits(stored_bits(stored, first + x * step, bits), bits);
            ((float *)pixels)[x * channels + channel] = is_inverted ? 1 - value : value;
        }
    } else if (bits == 8) {
        for (size_t x = 0; x < count; x++) {
            bytes[x * channels] = (uint8_t)(stored[first + x * step] ^ flip);
        }
    } else if (layout->page.sample == SAMPLE_U8) {
        float scale = UINT8_MAX / (float)((1U << bits) - 1);
        for (size_t x = 0; x < count; x++) {
            float value = (float)(stored_bits(stored, first + x * step, bits) ^ flip);
            bytes[x * channels] = (uint8_t)(value * scale + 0.499F);
        }
    } else {
        /* Lab's axes are stored in 256ths, and a page has them in 257ths. */
        bool is_axis = layout->page.model == MODEL_LAB && (channel == 1 || channel == 2);
        double scale = (is_axis ? 257.0 / 256 : 1) * UINT16_MAX / (double)((1ULL << bits) - 1);
        for (size_t x = 0; x < count; x++) {
            size_t index = first + x * step;
            uint64_t value =
                bits == 16 ? ((const uint16_t *)stored)[index] : stored_bits(stored, index, bits);
            ((uint16_t *)pixels)[x * channels + channel] =
                (uint16_t)MIN((double)(value ^ flip) * scale + 0.499, UINT16_MAX);
        }
    }
}

/* Faxes and most scans: eight pixels at a time. */
static void unpack_bilevel(const uint8_t *stored, uint8_t flip, uint8_t *pixels, size_t count)
{
    for (size_t x = 0; x < count; x += 8) {
        uint64_t ones = (uint8_t)(stored[x / 8] ^ flip) * 0x8040201008040201 >> 7;
        uint64_t eight = GUINT64_TO_LE((ones & 0x0101010101010101) * UINT8_MAX);
        if (count - x >= 8) {
            memcpy(pixels + x, &eight, 8);
        } else {
            memcpy(pixels + x, &eight, count - x);
        }
    }
}

static bool is_stored_as_needed(const TiffLayout *layout)
{
    const Page *page = &layout->page;
    return !layout->is_planar && !layout->palette[0] && page->model != MODEL_LAB &&
           layout->samples == page_channels(page) && layout->bits == 8 * page_sample_size(page) &&
           flip_of(layout, 0) == 0;
}

void tiff_unpack(const TiffLayout *layout, uint16_t plane, const uint8_t *stored, uint8_t *pixels,
                 size_t count)
{
    const Page *page = &layout->page;
    if (is_stored_as_needed(layout)) {
        memcpy(pixels, stored, count * layout->samples * page_sample_size(page));
        return;
    }
    if (layout->bits == 1 && layout->samples == 1 && page->model == MODEL_GREY) {
        unpack_bilevel(stored, flip_of(layout, 0) ? UINT8_MAX : 0, pixels, count);
        return;
    }
    for (uint32_t channel = 0; channel < page_channels(page); channel++) {
        uint32_t sample = channel == model_channels(page->model) ? layout->alpha_sample
                          : layout->palette[0]                   ? 0
                                                                 : channel;
        if (!layout->is_planar) {
            unpack_channel(layout, channel, stored, sample, layout->samples, pixels, count);
        } else if (sample == plane) {
            unpack_channel(layout, channel, stored, 0, 1, pixels, count);
        }
    }
}
