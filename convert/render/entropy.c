/* Visits only the coefficients that are not zero, and writes each with no branch. */
#include "convert/render/entropy.h"

#include <glib.h>

enum { COUNT_BITS = 5, COUNT_MASK = 31, END_OF_BLOCK = 0, SIXTEEN_ZEROS = 0xf0 };

static void list_codes(const JHUFF_TBL *table, uint32_t *codes)
{
    const uint8_t *symbol = table->huffval;
    for (uint32_t length = 1, code = 0; length <= 16; length++, code *= 2) {
        for (int i = 0; i < table->bits[length]; i++, symbol++) {
            uint32_t extra = *symbol & 15;
            codes[*symbol] = code++ << extra << COUNT_BITS | (length + extra);
        }
    }
}

void codes_arrange(Codes *codes, const JHUFF_TBL *dc, const JHUFF_TBL *ac)
{
    list_codes(dc, codes->dc);
    list_codes(ac, codes->ac);
    for (int level = -2 * MOST_LEVEL; level <= 2 * MOST_LEVEL; level++) {
        uint32_t size = level != 0 ? g_bit_storage((gulong)ABS(level)) : 0;
        uint32_t bits = (uint32_t)(level - (level < 0)) & ((1U << size) - 1);
        codes->amplitudes[level + 2 * MOST_LEVEL] = bits << COUNT_BITS | size;
    }
}

static inline void put(BitWriter *writer, uint32_t entry)
{
    writer->bits = writer->bits << (entry & COUNT_MASK) | entry >> COUNT_BITS;
    writer->count += entry & COUNT_MASK;
    uint64_t bytes = GUINT64_TO_BE(writer->bits << (64 - writer->count));
    memcpy(writer->next, &bytes, sizeof bytes);
    writer->next += writer->count / 8;
    writer->count %= 8;
}

static inline void put_level(BitWriter *writer, const Codes *codes, const uint32_t *by_size,
                             int32_t level)
{
    uint32_t amplitude = codes->amplitudes[(ptrdiff_t)level + 2L * MOST_LEVEL];
    put(writer, by_size[amplitude & COUNT_MASK] | (amplitude & ~COUNT_MASK));
}

void entropy_put_block(BitWriter *writer, const Codes *codes, const Spectra *spectra, size_t block,
                       int32_t *mean)
{
    BitWriter out = *writer;
    put_level(&out, codes, codes->dc, spectra->levels[0][block] - *mean);
    *mean = spectra->levels[0][block];
    size_t next = 1;
    for (uint64_t left = spectra->present[block] & ~1ULL; left != 0; left &= left - 1) {
        size_t place = (unsigned)__builtin_ctzll(left);
        size_t zeros = place - next;
        for (; __builtin_expect(zeros >= 16, false); zeros -= 16) {
            put(&out, codes->ac[SIXTEEN_ZEROS]);
        }
        put_level(&out, codes, codes->ac + 16 * zeros, spectra->levels[place][block]);
        next = place + 1;
    }
    if (next < DCTSIZE2) {
        put(&out, codes->ac[END_OF_BLOCK]);
    }
    *writer = out;
}

uint8_t *entropy_finish(BitWriter *writer, const uint8_t *start, uint8_t *into)
{
    put(writer, 0x7f << COUNT_BITS | 7);
    while (start < writer->next) {
        size_t left = (size_t)(writer->next - start);
        const uint8_t *found = memchr(start, 0xff, left);
        size_t size = found != NULL ? (size_t)(found - start) + 1 : left;
        into = mempcpy(into, start, size);
        *into = 0;
        into += found != NULL;
        start += size;
    }
    return into;
}
