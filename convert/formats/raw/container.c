/* What a RAW file's container says of its data, read without LibRaw, which may not know it. */
#include "convert/formats/raw/raw.h"
#include "convert/formats/shared/ending.h"
#include "convert/formats/shared/text.h"

enum {
    RAF_SENSOR_DATA_AT = 100,
    CRAW_SIZE_AT = 24,
    BLANK_CR3_NOTES = 1 << 18,
    BLANK_SENSOR_DATA =
        4096, /* a sensor is never without noise, so it gives no such run of zeros */
};

/* CR3 is an MP4 with a track for each picture. Empty for any other file. */
static Span cr3_tracks(Span file)
{
    Cursor boxes = cursor_big(file);
    cursor_seek(&boxes, cursor_u32(&boxes));
    uint32_t size = cursor_u32(&boxes);
    return span_has(file, 4, SPAN_OF("ftyp")) ? span_first(span_from(file, boxes.at), size)
                                              : (Span){0};
}

RawSize raw_stated_size(Span file, const TiffSurvey *survey)
{
    RawSize largest = {0};
    for (size_t i = 0; i < survey->directories->len; i++) {
        const TiffDirectory *directory = tiff_directory(survey, i);
        if (!directory->is_reduced && directory->width > largest.width) {
            largest = (RawSize){directory->width, directory->height};
        }
    }
    for (Span rest = cr3_tracks(file); (rest = text_after(rest, "CRAW")).size > 0;) {
        Cursor entry = cursor_big(span_from(rest, CRAW_SIZE_AT));
        uint16_t width = cursor_u16(&entry);
        if (width > largest.width) {
            largest = (RawSize){width, cursor_u16(&entry)};
        }
    }
    return largest;
}

static uint64_t end_of_data(Span file, const TiffSurvey *survey)
{
    uint64_t end = 0;
    for (size_t i = 0; i < survey->directories->len; i++) {
        end = MAX(end, tiff_directory(survey, i)->data_end);
    }
    /* Each track has one sample: stsz gives its size, and co64 its place. */
    for (Span rest = cr3_tracks(file); (rest = text_after(rest, "stsz")).size > 0;) {
        Cursor sizes = cursor_big(span_from(rest, 4));
        uint64_t size = cursor_u32(&sizes);
        cursor_take(&sizes, 4);
        Cursor places = cursor_big(span_from(text_after(rest, "co64"), 8));
        uint64_t sample_end = cursor_number(&places, 8) + (size ?: cursor_u32(&sizes));
        end = MAX(end, sample_end);
    }
    if (span_has(file, 0, SPAN_OF("FUJIFILM"))) {
        Cursor header = cursor_big(span_from(file, RAF_SENSOR_DATA_AT));
        end = cursor_u32(&header);
        end += cursor_u32(&header);
    }
    return end;
}

bool raw_check_end(Job *job, const Source *source, const TiffSurvey *survey)
{
    uint64_t end = end_of_data(source->whole, survey);
    if (end > source->size) {
        return raw_refuse(job, source, LIBRAW_IO_ERROR);
    }
    /* A CR3 ends with a track of notes on the exposure, which is partly blank. */
    uint64_t allowed = cr3_tracks(source->whole).size > 0 ? BLANK_CR3_NOTES : BLANK_SENSOR_DATA;
    return end <= ending_of_content(job, source) + allowed || ending_refuse_zeros(job);
}
