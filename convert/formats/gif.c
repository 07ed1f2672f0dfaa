/*
 * GIF through giflib: the first frame, in its place on the screen that the file describes. Not
 * through libvips, which gives a frame whose data stops early a black bottom, without a warning.
 */
#include "convert/formats/reader.h"
#include "convert/formats/shared/ending.h"
#include "convert/formats/shared/rows.h"

#include <gif_lib.h>
#include <glib.h>

typedef struct {
    GifFileType *file;
    Cursor input;
    int clear_index;
    Page page;
    uint8_t *indices;
} Gif;

static bool sniff(Job *job, Source *source)
{
    (void)job;
    return span_has(source->head, 0, SPAN_OF("GIF87a")) ||
           span_has(source->head, 0, SPAN_OF("GIF89a"));
}

static int supply(GifFileType *file, GifByteType *into, int size)
{
    Gif *gif = file->UserData;
    Span bytes = cursor_take(&gif->input, (size_t)size);
    if (bytes.size > 0) {
        memcpy(into, bytes.data, bytes.size);
    }
    return (int)bytes.size;
}

static bool refuse(Job *job, const Source *source, const Gif *gif, int error)
{
    if (gif->input.overrun) {
        return job_refuse(job, CAUSE_CUT_SHORT, "the file ends before its first frame does");
    }
    return ending_refuse_undecodable(job, source, GifErrorString(error) ?: "there is no frame");
}

/* Reads past extensions, and returns the kind of record that follows them. */
static GifRecordType next_record(Gif *gif, int *clear_index)
{
    GifRecordType type;
    while (DGifGetRecordType(gif->file, &type) == GIF_OK) {
        if (type != EXTENSION_RECORD_TYPE) {
            return type;
        }
        int code;
        GifByteType *block = NULL;
        int status = DGifGetExtension(gif->file, &code, &block);
        GraphicsControlBlock control;
        if (status == GIF_OK && block && code == GRAPHICS_EXT_FUNC_CODE &&
            DGifExtensionToGCB(block[0], block + 1, &control) == GIF_OK) {
            *clear_index = control.TransparentColor;
        }
        while (status == GIF_OK && block) {
            status = DGifGetExtensionNext(gif->file, &block);
        }
    }
    return UNDEFINED_RECORD_TYPE;
}

static bool decode_frame(Gif *gif)
{
    static const struct {
        int first, step;
    } passes[] = {{0, 8}, {4, 8}, {2, 4}, {1, 2}, {0, 1}};
    const GifImageDesc *frame = &gif->file->Image;
    for (size_t pass = frame->Interlace ? 0 : 4; pass < (frame->Interlace ? 4U : 5U); pass++) {
        for (int y = passes[pass].first; y < frame->Height; y += passes[pass].step) {
            uint8_t *line = gif->indices + (size_t)y * (size_t)frame->Width;
            if (DGifGetLine(gif->file, line, frame->Width) != GIF_OK) {
                return false;
            }
        }
    }
    return true;
}

static bool make_row(Job *job, void *state, uint32_t y, uint8_t *row)
{
    (void)job;
    const Gif *gif = state;
    const GifImageDesc *frame = &gif->file->Image;
    const ColorMapObject *map = frame->ColorMap ?: gif->file->SColorMap;
    size_t channels = page_channels(&gif->page);
    memset(row, 0, rows_size(&gif->page));
    if ((int)y < frame->Top || (int)y >= frame->Top + frame->Height) {
        return true;
    }
    const uint8_t *line = gif->indices + (size_t)((int)y - frame->Top) * (size_t)frame->Width;
    uint8_t *pixel = row + (size_t)frame->Left * channels;
    for (int x = 0; x < frame->Width; x++, pixel += channels) {
        if (line[x] < map->ColorCount) {
            memcpy(pixel, &map->Colors[line[x]], 3);
        }
        if (channels == 4) {
            pixel[3] = line[x] == gif->clear_index ? 0 : 255;
        }
    }
    return true;
}

static bool read_frame(Job *job, const Source *source, Gif *gif)
{
    GifFileType *file = gif->file;
    const GifImageDesc *frame = &file->Image;
    if (next_record(gif, &gif->clear_index) != IMAGE_DESC_RECORD_TYPE ||
        DGifGetImageDesc(file) != GIF_OK || !(frame->ColorMap ?: file->SColorMap) ||
        frame->Width == 0 || frame->Height == 0) {
        return refuse(job, source, gif, file->Error);
    }
    int width = MAX(file->SWidth, frame->Left + frame->Width);
    int height = MAX(file->SHeight, frame->Top + frame->Height);
    bool is_solid = gif->clear_index < 0 && width == frame->Width && height == frame->Height;
    gif->page = (Page){.width = (uint32_t)width,
                       .height = (uint32_t)height,
                       .model = MODEL_RGB,
                       .alpha = is_solid ? ALPHA_NONE : ALPHA_STRAIGHT};
    size_t size = (size_t)frame->Width * (size_t)frame->Height;
    if (!job_allow_size(job, gif->page.width, gif->page.height) || !job_reserve(job, size)) {
        return false;
    }
    gif->indices = g_malloc(size);
    if (!decode_frame(gif)) {
        return refuse(job, source, gif, file->Error);
    }
    /* A frame ends with one zero. More, up to the end of the file, were decoded as pixels. */
    if (ending_of_content(job, source) + 2 < gif->input.at) {
        return ending_refuse_zeros(job);
    }
    int next_clear_index;
    if (next_record(gif, &next_clear_index) == IMAGE_DESC_RECORD_TYPE) {
        job_note(job, NOTE_FIRST_FRAME, 0);
    }
    return rows_render(job, gif->page, make_row, gif);
}

static bool read_gif(Job *job, Source *source)
{
    if (!source_load(job, source)) {
        return false;
    }
    Gif gif = {.input = cursor_little(source->whole), .clear_index = NO_TRANSPARENT_COLOR};
    int error = 0;
    gif.file = DGifOpen(&gif, supply, &error);
    if (!gif.file) {
        return refuse(job, source, &gif, error);
    }
    bool done = read_frame(job, source, &gif);
    g_free(gif.indices);
    DGifCloseFile(gif.file, &error);
    return done;
}

const Reader gif_reader = {.format = "GIF", .sniff = sniff, .read = read_gif};
