/* Zips through libarchive: each member goes to the host as a file. Office documents are zips too.
 */
#include "convert/formats/reader.h"
#include "convert/formats/shared/ending.h"
#include "convert/formats/shared/scratch.h"
#include "convert/formats/shared/text.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <inttypes.h>
#include <locale.h>
#include <stdio.h>
#include <unistd.h>

enum { BLOCK_SIZE = 1 << 16, END_RECORD_REST = 18 };

typedef struct {
    Job *job;
    const Source *source;
    struct archive *archive;
    locale_t locale, previous_locale;
    uint64_t position;
    uint64_t unpacked;
    bool has_failed;
    uint8_t input[BLOCK_SIZE], output[BLOCK_SIZE];
} Zip;

/* What the central directory says. */
typedef struct {
    uint64_t files, locked, size;
    const char *document; /* the kind of document that this zip is, or NULL */
    bool is_readable;
} Contents;

/* Members that only a document has at its top level. */
static const struct {
    const char *name, *document;
} DOCUMENT_MARKS[] = {
    {"word/document.xml", "Word"},
    {"xl/workbook.xml", "Excel"},
    {"ppt/presentation.xml", "PowerPoint"},
    {"[Content_Types].xml", "Office document"},
    {"META-INF/manifest.xml", "OpenDocument"},
    {"META-INF/container.xml", "EPUB or InDesign"},
    {"Index/Document.iwa", "iWork"},
    {"buildVersionHistory.plist", "iWork"},
};

static la_ssize_t supply(struct archive *archive, void *state, const void **block)
{
    (void)archive;
    Zip *zip = state;
    size_t size =
        (size_t)MIN(zip->source->size - MIN(zip->position, zip->source->size), BLOCK_SIZE);
    if (size > 0 && !source_read(zip->job, zip->source, zip->position, zip->input, size)) {
        return ARCHIVE_FATAL;
    }
    zip->position += size;
    *block = zip->input;
    return (la_ssize_t)size;
}

static la_int64_t seek(struct archive *archive, void *state, la_int64_t offset, int whence)
{
    (void)archive;
    Zip *zip = state;
    uint64_t base = whence == SEEK_CUR ? zip->position : whence == SEEK_END ? zip->source->size : 0;
    zip->position = base + (uint64_t)offset;
    return (la_int64_t)zip->position;
}

static Zip *zip_open(Job *job, const Source *source)
{
    Zip *zip = g_new0(Zip, 1);
    zip->job = job;
    zip->source = source;
    /* libarchive gives names marked as UTF-8 in the locale's encoding, and others as they are. */
    zip->locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    zip->previous_locale = uselocale(zip->locale);
    zip->archive = archive_read_new();
    archive_read_support_format_zip_seekable(zip->archive);
    archive_read_set_format_option(zip->archive, "zip", "mac-ext", NULL);
    archive_read_set_seek_callback(zip->archive, seek);
    archive_read_open(zip->archive, zip, NULL, supply, NULL);
    return zip;
}

static void zip_close(Zip *zip)
{
    archive_read_free(zip->archive);
    uselocale(zip->previous_locale);
    g_clear_pointer(&zip->locale, freelocale);
    g_free(zip);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Zip, zip_close)

static const char *error_of(const Zip *zip)
{
    return archive_error_string(zip->archive) ?: "libarchive cannot read it";
}

/* Steps to the next regular file; ARCHIVE_OK, ARCHIVE_EOF, or an error. */
static int next_file(Zip *zip, struct archive_entry **entry)
{
    int status;
    do {
        status = archive_read_next_header(zip->archive, entry);
        status = status == ARCHIVE_WARN ? ARCHIVE_OK : status;
    } while (status == ARCHIVE_OK && archive_entry_filetype(*entry) != AE_IFREG);
    return status;
}

static Contents list(Job *job, const Source *source)
{
    g_autoptr(Zip) zip = zip_open(job, source);
    Contents contents = {0};
    size_t mark = G_N_ELEMENTS(DOCUMENT_MARKS);
    struct archive_entry *entry;
    int status = ARCHIVE_EOF;
    while (contents.files <= job->recipe->limits.pages &&
           (status = next_file(zip, &entry)) == ARCHIVE_OK) {
        contents.files++;
        contents.locked += archive_entry_is_encrypted(entry) != 0;
        contents.size += MIN((uint64_t)archive_entry_size(entry), UINT64_MAX >> 16);
        for (size_t i = 0; i < mark; i++) {
            if (g_strcmp0(archive_entry_pathname(entry), DOCUMENT_MARKS[i].name) == 0) {
                contents.document = DOCUMENT_MARKS[mark = i].document;
            }
        }
    }
    contents.is_readable = status >= ARCHIVE_OK;
    return contents;
}

static bool refuse_size(Job *job)
{
    return job_refuse(job, CAUSE_ZIP_TOO_LARGE, "it unpacks to more than the limit of %.0f MB",
                      (double)job->recipe->limits.file_size / 1e6);
}

/* A member that cannot be had is refused alone; false is for what ends the whole job. */
static bool copy_member(Zip *zip, struct archive_entry *entry, int fd)
{
    Job *job = zip->job;
    const Host *host = job->request->host;
    if (archive_entry_is_encrypted(entry)) {
        host->refuse_member(CAUSE_LOCKED_ZIP, "this member of the zip needs a password");
        return true;
    }
    la_ssize_t size;
    while ((size = archive_read_data(zip->archive, zip->output, BLOCK_SIZE)) > 0) {
        zip->unpacked += (uint64_t)size;
        if (zip->unpacked > job->recipe->limits.file_size) {
            return refuse_size(job);
        }
        if (!scratch_append(job, fd, (Span){zip->output, (size_t)size})) {
            return false;
        }
    }
    if (size < 0) {
        bool is_unread = text_matches(span_of_string(error_of(zip)), "unsupported");
        host->refuse_member(is_unread ? CAUSE_UNSUPPORTED_FORM : CAUSE_DAMAGED, error_of(zip));
        zip->has_failed = size == ARCHIVE_FATAL;
    }
    return true;
}

/* Unpacks the files from the `*done`th on, until they end or one leaves libarchive unusable. */
static bool unpack_some(Zip *zip, uint64_t *done)
{
    Job *job = zip->job;
    for (uint64_t index = 0; !zip->has_failed; index++) {
        struct archive_entry *entry;
        int status = next_file(zip, &entry);
        if (status != ARCHIVE_OK) {
            return status == ARCHIVE_EOF || job_refuse(job, CAUSE_DAMAGED, "%s", error_of(zip));
        }
        if (index < *done) {
            continue;
        }
        int fd = job->request->host->open_member(archive_entry_pathname(entry) ?: "unnamed");
        if (fd < 0) {
            return job_fault(job, errno, "unpacking the zip");
        }
        bool copied = copy_member(zip, entry, fd);
        close(fd);
        if (!copied) {
            return false;
        }
        ++*done;
    }
    return true;
}

static bool check_contents(Job *job, const Source *source, const Contents *contents)
{
    uint8_t tail[BLOCK_SIZE];
    size_t size = (size_t)MIN(source->size, sizeof tail);
    if (!source_read(job, source, source->size - size, tail, size)) {
        return false;
    }
    if (text_after_last((Span){tail, size}, "PK\5\6").size < END_RECORD_REST) {
        return job_refuse(job, CAUSE_CUT_SHORT, "the list that ends a zip is missing");
    }
    if (span_has(source->head, 0, SPAN_OF("PK\5\6")) ||
        (contents->is_readable && !contents->files)) {
        return job_refuse(job, CAUSE_ZIP_WITHOUT_FILES, "the zip holds no files");
    }
    if (!contents->is_readable) {
        return ending_refuse_undecodable(job, source, "its list of members cannot be read");
    }
    if (contents->files > job->recipe->limits.pages) {
        return job_refuse(job, CAUSE_ZIP_TOO_LARGE, "more members than the limit of %" PRIu32,
                          job->recipe->limits.pages);
    }
    if (contents->locked == contents->files) {
        return job_refuse(job, CAUSE_LOCKED_ZIP, "the zip needs a password");
    }
    return contents->size <= job->recipe->limits.file_size || refuse_size(job);
}

static bool read_zip(Job *job, Source *source)
{
    Contents contents = list(job, source);
    if (!check_contents(job, source, &contents)) {
        return false;
    }
    uint64_t unpacked = 0;
    for (uint64_t done = 0, before = UINT64_MAX; done < contents.files && done != before;) {
        g_autoptr(Zip) zip = zip_open(job, source);
        zip->unpacked = unpacked;
        before = done;
        if (!unpack_some(zip, &done)) {
            return false;
        }
        unpacked = zip->unpacked;
    }
    return true;
}

static bool sniff_zip(Job *job, Source *source)
{
    (void)job;
    return span_has(source->head, 0, SPAN_OF("PK\3\4")) ||
           span_has(source->head, 0, SPAN_OF("PK\5\6")) ||
           span_has(source->head, 0, SPAN_OF("PK\7\bPK\3\4")) ||
           span_has(source->head, 0, SPAN_OF("PK00PK\3\4"));
}

static bool sniff_document(Job *job, Source *source)
{
    const char *document = sniff_zip(job, source) ? list(job, source).document : NULL;
    if (document) {
        job_name_format(job, document);
    }
    return document != NULL;
}

static bool read_document(Job *job, Source *source)
{
    (void)source;
    return job_refuse(job, CAUSE_OFFICE_DOCUMENT, "an office document, not a picture");
}

const Reader zip_reader = {.format = "Zip",
                           .traits = TRAIT_ARCHIVE,
                           .stands_alone = true,
                           .sniff = sniff_zip,
                           .read = read_zip};

const Reader zipped_document_reader = {.format = "Office document",
                                       .only_refuses = true,
                                       .stands_alone = true,
                                       .sniff = sniff_document,
                                       .read = read_document};
