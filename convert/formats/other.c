/* The last resort: says what a file is when it is no picture that can be read. */
#include "convert/formats/reader.h"
#include "convert/formats/shared/ending.h"
#include "convert/formats/shared/text.h"

#include <glib.h>

typedef struct {
    size_t offset;
    Span bytes;
    const char *format;
    Cause cause;
} Kind;

#define KIND(offset, bytes, format, cause)                                                         \
    {                                                                                              \
        (offset), SPAN_INIT(bytes), (format), CAUSE_##cause                                        \
    }

/* The first match stands. */
static const Kind KINDS[] = {
    KIND(4, "ftypM4A ", "M4A", AUDIO),
    KIND(4, "ftypqt  ", "QuickTime", VIDEO),
    KIND(4, "ftyp", "MP4", VIDEO),
    KIND(4, "moov", "QuickTime", VIDEO),
    KIND(4, "mdat", "QuickTime", VIDEO),
    KIND(0, "\0\0\0\bwide", "QuickTime", VIDEO),
    KIND(8, "AVI LIST", "AVI", VIDEO),
    KIND(0, "\x1A\x45\xDF\xA3", "Matroska or WebM", VIDEO),
    KIND(0, "\x30\x26\xB2\x75\x8E\x66\xCF\x11", "Windows Media", VIDEO),
    KIND(0, "\0\0\1\xBA", "MPEG", VIDEO),
    KIND(0, "\0\0\1\xB3", "MPEG", VIDEO),
    KIND(0, "FLV\1", "Flash Video", VIDEO),
    KIND(8, "WAVEfmt ", "WAV", AUDIO),
    KIND(8, "AIFF", "AIFF", AUDIO),
    KIND(0, "ID3\3", "MP3", AUDIO),
    KIND(0, "ID3\4", "MP3", AUDIO),
    KIND(0, "\xFF\xFB", "MP3", AUDIO),
    KIND(0, "fLaC", "FLAC", AUDIO),
    KIND(0, "OggS", "Ogg", AUDIO),

    KIND(0, "\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1", "Office document", OFFICE_DOCUMENT),
    KIND(0, "{\\rtf", "RTF", OFFICE_DOCUMENT),
    KIND(0, "\x06\x06\xED\xF5\xD8\x1D\x46\xE5", "InDesign", OFFICE_DOCUMENT),
    KIND(0, "\x60\x0E\x82\x01\x07\x80\x03", "DocuWorks", OFFICE_DOCUMENT),

    KIND(0, "L\0\0\0\1\x14\2\0", "Windows shortcut", SHORTCUT),
    KIND(0, "[InternetShortcut]", "Internet shortcut", SHORTCUT),
    KIND(0, "[{000214A0-", "Internet shortcut", SHORTCUT),
    KIND(0, "[Desktop Entry]", "Desktop shortcut", SHORTCUT),
    KIND(0, "book\0\0\0\0mark", "Mac alias", SHORTCUT),
    KIND(0, "XSym\n", "Mac link", SHORTCUT),

    KIND(0, "MZ", "Windows program", PROGRAM),
    KIND(0, "\177ELF", "Linux program", PROGRAM),
    KIND(0, "\xCF\xFA\xED\xFE", "Mac program", PROGRAM),
    KIND(0, "\xCA\xFE\xBA\xBE", "Mac or Java program", PROGRAM),
    KIND(0, "#!/", "Script", PROGRAM),

    KIND(0, "Rar!\x1A\x07", "RAR", OTHER_ARCHIVE),
    KIND(0, "7z\xBC\xAF\x27\x1C", "7-Zip", OTHER_ARCHIVE),
    KIND(2, "-lh", "LHA", OTHER_ARCHIVE),
    KIND(0, "\x1F\x8B\x08", "gzip", OTHER_ARCHIVE),
    KIND(0,
         "\xFD"
         "7zXZ",
         "xz", OTHER_ARCHIVE),
    KIND(4, "1AY&SY", "bzip2", OTHER_ARCHIVE),
    KIND(0, "\x28\xB5\x2F\xFD", "Zstandard", OTHER_ARCHIVE),
    KIND(257, "ustar", "tar", OTHER_ARCHIVE),
    KIND(0, "MSCF\0", "CAB", OTHER_ARCHIVE),
    KIND(0, "StuffIt", "StuffIt", OTHER_ARCHIVE),

    KIND(0, "gimp xcf ", "GIMP XCF", UNSUPPORTED_FORM),
    KIND(0, "CSFCHUNK", "Clip Studio", UNSUPPORTED_FORM),
    KIND(0, "\0\xFFKA", "Affinity", UNSUPPORTED_FORM),
    KIND(8, "CDR", "CorelDRAW", UNSUPPORTED_FORM),
    KIND(0, "II\xBC\1", "JPEG XR", UNSUPPORTED_FORM),
    KIND(40, " EMF", "EMF", UNSUPPORTED_FORM),
    KIND(0, "\xD7\xCD\xC6\x9A", "WMF", UNSUPPORTED_FORM),
    KIND(0, "AT&TFORM", "DjVu", UNSUPPORTED_FORM),
    KIND(128, "DICM", "DICOM", UNSUPPORTED_FORM),
    KIND(0, "DDS |", "DDS", UNSUPPORTED_FORM),
    KIND(0, "qoif", "QOI", UNSUPPORTED_FORM),
    KIND(0, "icns", "Mac icon", UNSUPPORTED_FORM),
    KIND(0, "\0\0\1\0", "Windows icon", UNSUPPORTED_FORM),
    KIND(0, "\x0A\x05\x01", "PCX", UNSUPPORTED_FORM),

    KIND(0, "\xFF\xFE", "Text", TEXT),
    KIND(0, "\xFE\xFF", "Text", TEXT),
};

/* A transport stream, as camcorders write, has only a mark at the start of each packet. */
static bool has_packets(Span head, size_t first, size_t packet_size)
{
    for (size_t i = 0; i < 4; i++) {
        if (!span_has(head, first + i * packet_size, SPAN_OF("G"))) {
            return false;
        }
    }
    return !text_is_plain(head);
}

static Kind kind_of(Span head)
{
    for (size_t i = 0; i < G_N_ELEMENTS(KINDS); i++) {
        if (span_has(head, KINDS[i].offset, KINDS[i].bytes)) {
            return KINDS[i];
        }
    }
    if (has_packets(head, 0, 188) || has_packets(head, 4, 192)) {
        return (Kind){.format = "MPEG transport stream", .cause = CAUSE_VIDEO};
    }
    if (!text_is_plain(head)) {
        return (Kind){.format = "", .cause = CAUSE_UNKNOWN_CONTENT};
    }
    return text_contains(head, "<key>URL</key>")
               ? (Kind){.format = "Internet shortcut", .cause = CAUSE_SHORTCUT}
               : (Kind){.format = "Text", .cause = CAUSE_TEXT};
}

static bool sniff(Job *job, Source *source)
{
    job_name_format(job, kind_of(source->head).format);
    return true;
}

static bool read_other(Job *job, Source *source)
{
    Kind kind = kind_of(source->head);
    if (kind.cause != CAUSE_UNKNOWN_CONTENT) {
        return job_refuse(job, kind.cause, "the content is: %s", kind.format);
    }
    /* A file made at its full size and not yet filled. */
    if (ending_of_content(job, source) < 16) {
        return ending_refuse_zeros(job);
    }
    Cursor head = cursor_big(source->head);
    return job_refuse(job, kind.cause, "no known format begins with %08X", cursor_u32(&head));
}

const Reader other_reader = {
    .format = "", .stands_alone = true, .only_refuses = true, .sniff = sniff, .read = read_other};
