/* How a file's conversion ended. Flat data, so that it crosses from the converter as it is. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/*
 * Why a file was refused, as finely as its advice differs: X(NAME, reason code).
 * The journal stores these by name, so rows may move but keep their names.
 */
#define CAUSES(X)                                                                                  \
    X(EMPTY, "empty")                                                                              \
    X(CUT_SHORT, "truncated")                                                                      \
    X(ZERO_FILLED, "truncated")                                                                    \
    X(DAMAGED, "damaged")                                                                          \
    X(UNKNOWN_CONTENT, "not-an-image")                                                             \
    X(TEXT, "not-an-image")                                                                        \
    X(VIDEO, "not-an-image")                                                                       \
    X(AUDIO, "not-an-image")                                                                       \
    X(OFFICE_DOCUMENT, "not-an-image")                                                             \
    X(PROGRAM, "not-an-image")                                                                     \
    X(SHORTCUT, "not-an-image")                                                                    \
    X(ZIP_WITHOUT_FILES, "not-an-image")                                                           \
    X(WEB_PAGE, "web-page")                                                                        \
    X(LOCKED_DOCUMENT, "password")                                                                 \
    X(LOCKED_ZIP, "password")                                                                      \
    X(PSD_WITHOUT_MERGED, "no-preview")                                                            \
    X(AI_WITHOUT_PDF, "no-preview")                                                                \
    X(UNSUPPORTED_FORM, "unsupported")                                                             \
    X(UNSUPPORTED_CAMERA, "unsupported")                                                           \
    X(SPOT_INKS, "unsupported")                                                                    \
    X(OTHER_ARCHIVE, "unsupported")                                                                \
    X(NESTED_ZIP, "unsupported")                                                                   \
    X(FILE_TOO_LARGE, "too-large")                                                                 \
    X(TOO_MANY_PIXELS, "too-large")                                                                \
    X(TOO_MANY_PAGES, "too-large")                                                                 \
    X(TOO_MUCH_MEMORY, "too-large")                                                                \
    X(ZIP_TOO_LARGE, "too-large")                                                                  \
    X(OVER_MAX_BYTES, "too-large")                                                                 \
    X(TIMED_OUT, "timed-out")                                                                      \
    X(CRASHED, "crashed")

/* What changed the picture in a way that a customer might ask about: X(NAME). Stored by name. */
#define NOTES(X)                                                                                   \
    X(CMYK)                                                                                        \
    X(CMYK_UNTAGGED)                                                                               \
    X(HDR_TONE_MAPPED)                                                                             \
    X(GAIN_MAP_DROPPED)                                                                            \
    X(PROFILE_IGNORED)                                                                             \
    X(TRANSPARENCY_ON_WHITE)                                                                       \
    X(FIRST_FRAME)                                                                                 \
    X(FROM_WEB_PAGE)                                                                               \
    X(RAW_PREVIEW)                                                                                 \
    X(RAW_DEVELOPED)                                                                               \
    X(PIXELS_SQUARED)                                                                              \
    X(FONT_REPLACED)                                                                               \
    X(LINKED_PICTURE_MISSING)                                                                      \
    X(SCALED_TO_JPEG_LIMIT)                                                                        \
    X(SHRUNK_FOR_MAX_BYTES)                                                                        \
    X(PRINT_LOW_DPI) /* value: the real dpi */                                                     \
    X(PRINT_CROPPED) /* value: per cent of the picture lost */

#define AS_CAUSE(name, code) CAUSE_##name,
#define AS_NOTE(name) NOTE_##name,
typedef enum { CAUSE_NONE, CAUSES(AS_CAUSE) CAUSE_COUNT } Cause;
typedef enum { NOTES(AS_NOTE) NOTE_COUNT } Note;

typedef struct {
    uint32_t present;           /* bit 1 << Note */
    uint32_t value[NOTE_COUNT]; /* the worst over all pages and outputs */
} Notes;

/* What the watcher must know of a format to tell when its file is complete. */
typedef enum {
    TRAIT_GROWS_PAGES = 1 << 0,  /* a scanner may append to a file that is valid already */
    TRAIT_UNPROVEN_END = 1 << 1, /* a half-filled file can look whole */
    TRAIT_ARCHIVE = 1 << 2,      /* gives members, not pages */
} Trait;

typedef struct {
    Cause cause;
    int32_t machine_errno; /* not 0: the machine failed, and nothing is known against the file */
    uint32_t traits;
    uint32_t pages; /* 0 where the file was only identified */
    Notes notes;
    char format[32];  /* "HEIC"; the same in every language; empty if unknown */
    char detail[256]; /* technical, in English */
} Verdict;

/* "truncated"; NULL for CAUSE_NONE. */
const char *cause_code(Cause cause);

static inline bool notes_have(const Notes *notes, Note note)
{
    return (notes->present >> note & 1U) != 0;
}
