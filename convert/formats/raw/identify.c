/* Tells camera RAW files by their content. Most are TIFFs whose first picture is a thumbnail. */
#include "convert/formats/raw/raw.h"

enum { MAX_THUMBNAIL_WIDTH = 1024 };

static const struct {
    size_t offset;
    Span bytes;
    const char *format;
} SIGNATURES[] = {
    {4, SPAN_INIT("ftypcrx "), "CR3"}, {6, SPAN_INIT("HEAPCCDR"), "CRW"},
    {0, SPAN_INIT("FUJIFILM"), "RAF"}, {0, SPAN_INIT("IIRO"), "ORF"},
    {0, SPAN_INIT("IIRS"), "ORF"},     {0, SPAN_INIT("MMOR"), "ORF"},
    {0, SPAN_INIT("IIU\0"), "RW2"},    {0, SPAN_INIT("\0MRM"), "MRW"},
    {0, SPAN_INIT("FOVb"), "X3F"},     {0, SPAN_INIT("II*\0\x10\0\0\0CR"), "CR2"},
    {8, SPAN_INIT("IIIICwaR"), "IIQ"},
};

static const struct {
    const char *make, *format;
} MAKERS[] = {
    {"NIKON", "NEF"}, {"SONY", "ARW"}, {"PENTAX", "PEF"}, {"RICOH", "PEF"}, {"SAMSUNG", "SRW"}};

static bool is_raw_tiff(const TiffSurvey *survey)
{
    bool has_page = false;
    for (size_t i = 0; i < survey->directories->len; i++) {
        const TiffDirectory *directory = tiff_directory(survey, i);
        if (directory->is_sensor) {
            return true;
        }
        has_page |= !directory->is_child &&
                    (!directory->is_reduced || directory->width > MAX_THUMBNAIL_WIDTH);
    }
    return survey->facts.text[FACT_MAKE][0] && !has_page;
}

const char *raw_identify(Span head, const TiffSurvey *survey)
{
    for (size_t i = 0; i < G_N_ELEMENTS(SIGNATURES); i++) {
        if (span_has(head, SIGNATURES[i].offset, SIGNATURES[i].bytes)) {
            return SIGNATURES[i].format;
        }
    }
    if (survey->is_dng) {
        return "DNG";
    }
    if (!is_raw_tiff(survey)) {
        return NULL;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(MAKERS); i++) {
        if (g_str_has_prefix(survey->facts.text[FACT_MAKE], MAKERS[i].make)) {
            return MAKERS[i].format;
        }
    }
    return "RAW";
}
