/* Walks a TIFF's directories, classic or BigTIFF, reading only the tags that give its structure. */
#include "convert/formats/tiff/survey.h"
#include "convert/formats/shared/ending.h"

#include <tiff.h>

enum {
    PHOTOMETRIC_LINEAR_RAW = 34892,
    SPARE_DIRECTORIES = 64, /* beyond a page and a thumbnail for each page that is allowed */
    MAX_DEPTH = 3,
    MAX_BLANK_VALUES = 4096,
    MAX_VALUE_SIZE = 1 << 24,
};

typedef struct {
    Job *job;
    const Source *source;
    TiffSurvey *survey;
    GHashTable *visited;
    uint64_t content_end;
    size_t word; /* the size of an offset */
    bool little_endian;
} Walk;

typedef struct {
    uint16_t tag;
    size_t unit; /* the size of each value; 0 for a type that is not a whole number or text */
    uint64_t count;
    uint64_t offset; /* of the values in the file, even those inside the entry */
} Entry;

bool tiff_has_signature(Span head)
{
    return span_has(head, 0, SPAN_OF("II*\0")) || span_has(head, 0, SPAN_OF("MM\0*")) ||
           span_has(head, 0, SPAN_OF("II+\0")) || span_has(head, 0, SPAN_OF("MM\0+"));
}

static void find_flaw(Walk *walk, Cause flaw)
{
    walk->survey->flaw = walk->survey->flaw ?: flaw;
}

/* A cursor on bytes that the caller frees through `owned`; empty if the file lacks them. */
static Cursor fetch(Walk *walk, uint64_t offset, uint64_t size, uint8_t **owned)
{
    Cursor cursor = {.little_endian = walk->little_endian};
    if (offset > walk->source->size || size > walk->source->size - offset) {
        find_flaw(walk, CAUSE_CUT_SHORT);
    } else if (size > MAX_VALUE_SIZE) {
        find_flaw(walk, CAUSE_DAMAGED);
    } else if (size > 0) {
        *owned = g_malloc0((size_t)size);
        source_read(walk->job, walk->source, offset, *owned, (size_t)size);
        cursor.bytes = (Span){*owned, (size_t)size};
    }
    return cursor;
}

static uint64_t fetch_number(Walk *walk, uint64_t offset, size_t size)
{
    g_autofree uint8_t *bytes = NULL;
    Cursor field = fetch(walk, offset, size, &bytes);
    return cursor_number(&field, size);
}

static Entry parse_entry(const Walk *walk, Cursor *entries, uint64_t entries_offset)
{
    static const uint8_t units[] = {
        [TIFF_BYTE] = 1,      [TIFF_ASCII] = 1,  [TIFF_SHORT] = 2, [TIFF_LONG] = 4,
        [TIFF_UNDEFINED] = 1, [TIFF_SSHORT] = 2, [TIFF_SLONG] = 4, [TIFF_IFD] = 4,
        [TIFF_LONG8] = 8,     [TIFF_IFD8] = 8};
    Entry entry = {.tag = cursor_u16(entries)};
    uint16_t type = cursor_u16(entries);
    entry.unit = type < G_N_ELEMENTS(units) ? units[type] : 0;
    uint64_t count = cursor_number(entries, walk->word);
    entry.count = entry.unit ? MIN(count, UINT32_MAX) : 0;
    uint64_t here = entries_offset + entries->at;
    uint64_t value = cursor_number(entries, walk->word);
    entry.offset = entry.count * entry.unit <= walk->word ? here : value;
    return entry;
}

static bool is_in_file(const Walk *walk, Entry entry)
{
    uint64_t size = walk->source->size;
    return entry.offset < size && entry.count * entry.unit <= size - entry.offset;
}

/* For a value without which the picture would come out wrong. Few end in a third of zeros. */
static void require(Walk *walk, Entry entry)
{
    uint64_t spare = MIN((entry.count + 2) / 3, MAX_BLANK_VALUES);
    uint64_t last_needed = entry.offset + (entry.count - spare) * entry.unit;
    if (!is_in_file(walk, entry)) {
        find_flaw(walk, CAUSE_CUT_SHORT);
    } else if (entry.count * entry.unit > walk->word && last_needed >= walk->content_end) {
        find_flaw(walk, CAUSE_ZERO_FILLED);
    }
}

static void measure_data(Walk *walk, Entry offsets, Entry sizes, TiffDirectory *directory)
{
    g_autofree uint8_t *offset_bytes = NULL;
    g_autofree uint8_t *size_bytes = NULL;
    Cursor starts = fetch(walk, offsets.offset, offsets.count * offsets.unit, &offset_bytes);
    Cursor lengths = fetch(walk, sizes.offset, sizes.count * sizes.unit, &size_bytes);
    while (cursor_left(&starts) > 0) {
        uint64_t start = cursor_number(&starts, offsets.unit);
        uint64_t end = start + cursor_number(&lengths, sizes.unit);
        directory->data_start = directory->data_end ? MIN(directory->data_start, start) : start;
        directory->data_end = MAX(directory->data_end, end);
    }
}

static void read_fact(Walk *walk, Entry entry)
{
    Fact fact = fact_of_tag(entry.tag);
    char(*texts)[256] = walk->survey->facts.text;
    if (fact < FACT_COUNT && entry.unit == 1 && !texts[fact][0] && is_in_file(walk, entry)) {
        source_read(walk->job, walk->source, entry.offset, texts[fact],
                    (size_t)MIN(entry.count, sizeof texts[fact] - 1));
    }
}

static uint64_t read_directory(Walk *walk, uint64_t offset, int depth);

static void read_children(Walk *walk, Entry entry, int depth)
{
    for (uint64_t i = 0; depth < MAX_DEPTH && i < MIN(entry.count, SPARE_DIRECTORIES); i++) {
        read_directory(walk, fetch_number(walk, entry.offset + i * entry.unit, entry.unit),
                       depth + 1);
    }
}

static void use_number(Walk *walk, uint16_t tag, uint64_t value, TiffDirectory *directory)
{
    switch (tag) {
    case TIFFTAG_SUBFILETYPE:
        directory->is_reduced |= (value & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0;
        break;
    case TIFFTAG_OSUBFILETYPE:
        directory->is_reduced |= value == OFILETYPE_REDUCEDIMAGE;
        break;
    case TIFFTAG_IMAGEWIDTH:
        directory->width = value;
        break;
    case TIFFTAG_IMAGELENGTH:
        directory->height = value;
        break;
    case TIFFTAG_COMPRESSION:
        directory->compression = value;
        break;
    case TIFFTAG_PHOTOMETRIC:
        directory->is_sensor = value == PHOTOMETRIC_CFA || value == PHOTOMETRIC_LINEAR_RAW;
        break;
    case TIFFTAG_ORIENTATION:
        walk->survey->facts.orientation = walk->survey->facts.orientation ?: (uint8_t)value;
        break;
    default:
        break;
    }
}

static void use_entry(Walk *walk, Entry entry, int depth, TiffDirectory *directory)
{
    switch (entry.tag) {
    case TIFFTAG_BITSPERSAMPLE:
    case TIFFTAG_COLORMAP:
    case TIFFTAG_JPEGTABLES:
    case TIFFTAG_ICCPROFILE:
        require(walk, entry);
        break;
    case TIFFTAG_DNGVERSION:
        walk->survey->is_dng = true;
        break;
    case TIFFTAG_SUBIFD:
        read_children(walk, entry, depth);
        break;
    case TIFFTAG_EXIFIFD: {
        /* Editors leave stale pointers to it behind, and the picture does not need it. */
        Cause flaw = walk->survey->flaw;
        read_children(walk, entry, depth);
        walk->survey->flaw = flaw;
        break;
    }
    default:
        read_fact(walk, entry);
        if (entry.tag <= TIFFTAG_ORIENTATION && entry.count == 1) {
            use_number(walk, entry.tag, fetch_number(walk, entry.offset, entry.unit), directory);
        }
    }
}

/* Returns the offset of the next directory in the chain, or 0. */
static uint64_t read_directory(Walk *walk, uint64_t offset, int depth)
{
    if (offset == 0 || !g_hash_table_add(walk->visited, g_memdup2(&offset, sizeof offset))) {
        return 0;
    }
    if (g_hash_table_size(walk->visited) >
        3ULL * walk->job->recipe->limits.pages + SPARE_DIRECTORIES) {
        find_flaw(walk, CAUSE_TOO_MANY_PAGES);
        return 0;
    }
    size_t count_size = walk->word == 8 ? 8 : 2;
    size_t entry_size = 4 + 2 * walk->word;
    uint64_t count = fetch_number(walk, offset, count_size) & UINT16_MAX;
    uint64_t start = offset + count_size;
    g_autofree uint8_t *bytes = NULL;
    Cursor entries = fetch(walk, start, count * entry_size + walk->word, &bytes);
    if (start + count * entry_size >= walk->content_end + (count ? entry_size - 4 : 2)) {
        find_flaw(walk, CAUSE_ZERO_FILLED);
    }
    TiffDirectory directory = {.offset = offset, .is_child = depth > 0};
    Entry offsets = {0};
    Entry sizes = {0};
    while (cursor_left(&entries) >= entry_size) {
        Entry entry = parse_entry(walk, &entries, start);
        if (entry.tag == TIFFTAG_STRIPOFFSETS || entry.tag == TIFFTAG_TILEOFFSETS) {
            require(walk, offsets = entry);
        } else if (entry.tag == TIFFTAG_STRIPBYTECOUNTS || entry.tag == TIFFTAG_TILEBYTECOUNTS) {
            require(walk, sizes = entry);
        } else {
            use_entry(walk, entry, depth, &directory);
        }
    }
    measure_data(walk, offsets, sizes, &directory);
    /* A CR2 does not state the size of its sensor's data, which is no page in any case. */
    directory.is_reduced |= directory.width == 0;
    if (directory.width > 0 || directory.data_end > 0) {
        g_array_append_val(walk->survey->directories, directory);
    }
    return cursor_number(&entries, walk->word);
}

TiffSurvey tiff_survey(Job *job, const Source *source)
{
    TiffSurvey survey = {.directories = g_array_new(FALSE, FALSE, sizeof(TiffDirectory))};
    if (!tiff_has_signature(source->head)) {
        return survey;
    }
    g_autoptr(GHashTable) visited =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    Walk walk = {.job = job,
                 .source = source,
                 .survey = &survey,
                 .visited = visited,
                 .content_end = ending_of_content(job, source),
                 .word = memchr(source->head.data, '+', 4) ? 8 : 4,
                 .little_endian = source->head.data[0] == 'I'};
    uint64_t offset = fetch_number(&walk, walk.word, walk.word);
    if (offset == 0) {
        find_flaw(&walk, CAUSE_CUT_SHORT); /* the writer fills this in last */
    }
    while (offset != 0 && survey.flaw == CAUSE_NONE) {
        offset = read_directory(&walk, offset, 0);
    }
    return survey;
}

bool tiff_survey_check(Job *job, const TiffSurvey *survey)
{
    switch (survey->flaw) {
    case CAUSE_NONE:
        return true;
    case CAUSE_TOO_MANY_PAGES:
        return job_refuse(job, survey->flaw, "more pages than the limit of %u",
                          job->recipe->limits.pages);
    default:
        return job_refuse(job, survey->flaw, "a directory, or a value in one, is missing");
    }
}

void tiff_survey_clear(TiffSurvey *survey)
{
    g_array_unref(survey->directories);
}
