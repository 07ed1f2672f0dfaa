/* Copies a scan's data into a window ahead of the reading, which then needs no test at all. */
#include "convert/formats/jpeg/bits.h"

static void fill(BitStream *stream)
{
    Cursor *input = &stream->input;
    while (stream->filled < BIT_WINDOW_SIZE && !stream->at_marker) {
        Span ahead = {input->bytes.data + input->at,
                      MIN(cursor_left(input), BIT_WINDOW_SIZE - stream->filled)};
        size_t plain = span_find(ahead, SPAN_OF("\xff"));
        bool stuffed = span_has(input->bytes, input->at + plain, SPAN_OF("\xff\0"));
        memcpy(stream->window + stream->filled, ahead.data, plain + stuffed);
        stream->filled += plain + stuffed;
        input->at += plain + (stuffed ? 2 : 0);
        stream->at_marker = !stuffed && stream->filled < BIT_WINDOW_SIZE;
    }
}

void stream_prepare(BitStream *stream)
{
    size_t unread = (size_t)stream_bits_left(stream);
    size_t kept = (unread + 7) / 8;
    if (stream->at_marker || kept > MOST_UNIT_BYTES) {
        return;
    }
    memmove(stream->window, stream->window + stream->filled - kept, kept);
    stream->filled = kept;
    fill(stream);
    stream->bits = (Bits){.next = stream->window};
    bits_refill(&stream->bits);
    bits_drop(&stream->bits, (uint32_t)(8 * kept - unread));
}

bool stream_take_marker(BitStream *stream, uint32_t marker)
{
    bool used_up = stream_bits_left(stream) < 8;
    stream->at_marker = false;
    stream->bits = (Bits){0};
    return used_up && cursor_u16(&stream->input) == (0xff00 | marker);
}
