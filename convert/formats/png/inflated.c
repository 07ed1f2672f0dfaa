/* Makes each new chunk one stored block of a zlib stream. */
#include "convert/formats/png/inflated.h"

#include <glib.h>
#include <isa-l/crc.h>

enum {
    CHUNK_HEADER_SIZE = 8,
    BLOCK_HEADER_SIZE = 5,
    CRC_SIZE = 4,
    PICTURE_CHUNK = 0x49444154 /* IDAT */
};

Chunk chunk_take(Cursor *file)
{
    uint32_t size = cursor_u32(file);
    Chunk chunk = {.name = cursor_take(file, 4)};
    chunk.data = cursor_take(file, size);
    chunk.crc = cursor_u32(file);
    return chunk;
}

static uint8_t *put_number(uint8_t *at, uint32_t number)
{
    return mempcpy(at, &(uint32_t){GUINT32_TO_BE(number)}, sizeof number);
}

/* Frames what has been put in the room, up to `end`. */
static void close_chunk(Inflated *inflated, uint8_t *end)
{
    size_t size = (size_t)(end - inflated->room);
    put_number(put_number(inflated->room, (uint32_t)size - CHUNK_HEADER_SIZE), PICTURE_CHUNK);
    put_number(end, 0);
    inflated->chunk = cursor_big((Span){inflated->room, size + CRC_SIZE});
}

Inflated *inflated_new(Cursor *file)
{
    static const uint8_t zlib_header[] = {0x78, 0x01};
    Inflated *inflated = g_new(Inflated, 1);
    inflated->file = file;
    isal_inflate_init(&inflated->inflater);
    inflated->inflater.crc_flag = ISAL_ZLIB;
    close_chunk(inflated,
                mempcpy(inflated->room + CHUNK_HEADER_SIZE, zlib_header, sizeof zlib_header));
    return inflated;
}

static const char *feed(Inflated *inflated)
{
    Chunk chunk = chunk_take(inflated->file);
    if (inflated->file->overrun) {
        return "the file ends before the picture does";
    }
    if (!span_has(chunk.name, 0, SPAN_OF("IDAT"))) {
        return "there is too little data for the picture";
    }
    inflated->inflater.next_in = (uint8_t *)chunk.data.data;
    inflated->inflater.avail_in = (uint32_t)chunk.data.size;
    return crc32_gzip_refl(0, chunk.name.data, chunk.name.size + chunk.data.size) == chunk.crc
               ? NULL
               : "the picture's data fails its checksum";
}

static const char *make_chunk(Inflated *inflated)
{
    struct inflate_state *inflater = &inflated->inflater;
    uint8_t *header = inflated->room + CHUNK_HEADER_SIZE;
    inflater->next_out = header + BLOCK_HEADER_SIZE;
    inflater->avail_out = INFLATED_BLOCK_SIZE;
    int status = isal_inflate(inflater);
    /* Writers get the stream's own checksum wrong, and each chunk's has been checked. */
    if (status != ISAL_DECOMP_OK && status != ISAL_INCORRECT_CHECKSUM) {
        return "the picture's data cannot be decompressed";
    }
    uint32_t size = INFLATED_BLOCK_SIZE - inflater->avail_out;
    bool is_last = inflater->block_state == ISAL_BLOCK_FINISH;
    if (size == 0 && !is_last) {
        return feed(inflated);
    }
    header[0] = is_last;
    put_number(header + 1, GUINT32_SWAP_LE_BE(~size << 16 | size));
    close_chunk(inflated,
                is_last ? put_number(inflater->next_out, inflater->crc) : inflater->next_out);
    return NULL;
}

const char *inflated_read(Inflated *inflated, uint8_t *into, size_t size)
{
    const char *fault = NULL;
    for (const uint8_t *end = into + size; fault == NULL && into < end;) {
        Span ready =
            cursor_take(&inflated->chunk, MIN(cursor_left(&inflated->chunk), (size_t)(end - into)));
        if (ready.size > 0) {
            into = mempcpy(into, ready.data, ready.size);
        } else {
            fault = make_chunk(inflated);
        }
    }
    return fault;
}
