/* PostScript, EPS, and Illustrator files up to version 8. */
#include "convert/formats/document/ghostscript.h"
#include "convert/formats/reader.h"
#include "convert/formats/shared/ending.h"
#include "convert/formats/shared/text.h"

#include <math.h>

#define BINARY_HEADER SPAN_OF("\xC5\xD0\xD3\xC6")
#define LINE "(\\A|[\r\n])"

/* An EPS need not show its page, and one that does must not get a blank second. */
#define SHOW_IF_NOT_SHOWN "currentpagedevice /PageCount get 0 eq {systemdict /showpage get exec} if"

enum { TAIL_SIZE = 4096, SUSPECT_ZEROS = 16, NUMBERS_SIZE = 128, A4_WIDTH = 595, A4_HEIGHT = 842 };

typedef struct {
    double left, bottom, right, top;
} Box;

/* The program, without the header and preview that Windows programs wrap it in. */
static bool find_program(Span file, Span *program)
{
    Cursor wrapper = cursor_little(file);
    *program = file;
    if (span_has(cursor_take(&wrapper, 4), 0, BINARY_HEADER)) {
        uint32_t offset = cursor_u32(&wrapper);
        uint32_t size = cursor_u32(&wrapper);
        cursor_seek(&wrapper, offset);
        *program = cursor_take(&wrapper, size);
    }
    return !wrapper.overrun;
}

static Span comments_of(Span program)
{
    Span head = span_first(program, SOURCE_HEAD_SIZE);
    return span_first(head, span_find(head, SPAN_OF("%%EndComments")));
}

static bool is_illustrator(Span comments)
{
    return text_matches(comments, LINE "%%Creator:[^\r\n]*Illustrator");
}

static bool is_encapsulated(Span comments)
{
    return text_contains(span_first(comments, 32), "EPSF");
}

static bool sniff(Job *job, Source *source)
{
    Span head = source->head;
    bool is_print_job = span_has(head, 0, SPAN_OF("\x1B%-12345X")) && text_contains(head, "\n%!PS");
    if (span_has(head, 0, BINARY_HEADER) ||
        (span_has(head, 0, SPAN_OF("%!")) && is_encapsulated(head))) {
        job_name_format(job, "EPS");
        return true;
    }
    if (span_has(head, 0, SPAN_OF("%!PS")) && is_illustrator(comments_of(head))) {
        job_name_format(job, "AI");
    }
    return is_print_job || span_has(head, 0, SPAN_OF("%!")) || span_has(head, 0, SPAN_OF("\4%!"));
}

/* Whether a trailer lies outside any document or resource that the program has taken in. */
static bool has_own_trailer(Span program)
{
    int depth = 0;
    for (Span rest = text_after(program, "%%"); rest.size > 0; rest = text_after(rest, "%%")) {
        depth += span_has(rest, 0, SPAN_OF("BeginDocument")) ||
                 span_has(rest, 0, SPAN_OF("BeginResource"));
        depth -=
            span_has(rest, 0, SPAN_OF("EndDocument")) || span_has(rest, 0, SPAN_OF("EndResource"));
        bool opens_line = rest.data - program.data > 2 && g_ascii_isspace(rest.data[-3]);
        if (depth <= 0 && opens_line &&
            (span_has(rest, 0, SPAN_OF("Trailer")) || span_has(rest, 0, SPAN_OF("EOF")))) {
            return true;
        }
    }
    return false;
}

/* PostScript has no end of its own, and any part of it may run. Most of its writers give it one. */
static bool check_end(Job *job, Span program)
{
    Span comments = comments_of(program);
    if (text_matches(span_last(program, TAIL_SIZE), "%%EOF\\W*(\x1B%-12345X[\\s\\S]*)?\\z") ||
        has_own_trailer(program)) {
        return true;
    }
    if (span_has(span_last(program, SUSPECT_ZEROS), 0,
                 (Span){(uint8_t[SUSPECT_ZEROS]){0}, SUSPECT_ZEROS})) {
        return ending_refuse_zeros(job);
    }
    bool ends_in_mid_line =
        span_has(program, 0, SPAN_OF("%!PS-Adobe")) &&
        !text_matches(span_last(program, TAIL_SIZE), "([\r\n]|showpage|restore|end)\\W*\\z");
    bool promises_trailer =
        is_illustrator(comments) || text_contains(comments, "(atend)") ||
        (text_contains(program, "%%BeginProlog") && !text_contains(comments, "Photoshop"));
    return !(ends_in_mid_line || promises_trailer) ||
           job_refuse(job, CAUSE_CUT_SHORT, "its trailer is missing");
}

static bool parse_box(Span after_name, Box *box)
{
    char text[NUMBERS_SIZE] = {0};
    if (after_name.size > 0) {
        memcpy(text, after_name.data, MIN(after_name.size, sizeof text - 1));
    }
    char *rest = text;
    box->left = g_ascii_strtod(rest, &rest);
    box->bottom = g_ascii_strtod(rest, &rest);
    box->right = g_ascii_strtod(rest, &rest);
    box->top = g_ascii_strtod(rest, &rest);
    return box->right > box->left && box->top > box->bottom;
}

/* All zero if it states none. */
static Box bounding_box(Span program)
{
    Span comments = comments_of(program);
    Box box;
    bool is_stated = parse_box(text_after(comments, "%%HiResBoundingBox:"), &box) ||
                     parse_box(text_after(comments, "%%BoundingBox:"), &box) ||
                     (text_contains(comments, "(atend)") &&
                      parse_box(text_after_last(program, "%%BoundingBox:"), &box));
    return is_stated ? box : (Box){0};
}

/* A figure is cut to its bounding box; a document keeps its paper. */
static bool is_figure(Span program)
{
    Span comments = comments_of(program);
    return is_encapsulated(comments) || is_illustrator(comments) ||
           !(text_contains(program, "%%Page") || text_contains(program, "setpagedevice"));
}

/* One that chooses no paper gets A4, or as much more as its bounding box needs. */
static bool draw_document(Job *job, Drawing drawing, const char *fonts, const char *file, Box box)
{
    bool fits = box.right <= A4_WIDTH + 1 && box.top <= A4_HEIGHT + 1;
    g_autofree char *paper =
        g_strdup_printf("<</PageSize [%.0f %.0f]>> setpagedevice", ceil(box.right), ceil(box.top));
    drawing.words = (const char *const[]){"-c", fonts, fits ? "" : paper, "-f", file, NULL};
    return ghostscript_draw(job, &drawing);
}

static bool draw_figure(Job *job, Drawing drawing, const char *fonts, const char *file, Box box)
{
    double scale = drawing.dpi / POINTS_PER_INCH;
    uint64_t width = (uint64_t)CLAMP(round((box.right - box.left) * scale), 1, 1e12);
    uint64_t height = (uint64_t)CLAMP(round((box.top - box.bottom) * scale), 1, 1e12);
    char x[G_ASCII_DTOSTR_BUF_SIZE];
    char y[G_ASCII_DTOSTR_BUF_SIZE];
    g_autofree char *size = g_strdup_printf("-g%ux%u", (unsigned)width, (unsigned)height);
    g_autofree char *shift = g_strdup_printf("<</Install {%s %s translate}>> setpagedevice",
                                             g_ascii_formatd(x, sizeof x, "%.4f", -box.left),
                                             g_ascii_formatd(y, sizeof y, "%.4f", -box.bottom));
    drawing.words =
        (const char *const[]){size, "-dFIXEDMEDIA", "-dNOEPS",         "-c", fonts, shift, "-f",
                              file, "-c",           SHOW_IF_NOT_SHOWN, NULL};
    return job_allow_size(job, width, height) && ghostscript_draw(job, &drawing);
}

static bool check_page_count(Job *job, Span program)
{
    Span count = span_first(text_after(comments_of(program), "%%Pages:"), NUMBERS_SIZE);
    g_autofree char *digits = g_strndup((const char *)count.data, count.size);
    return !digits || job_allow_pages(job, (uint64_t)MAX(g_ascii_strtoll(digits, NULL, 10), 0));
}

static bool read_postscript(Job *job, Source *source)
{
    Span program;
    if (!source_load(job, source)) {
        return false;
    }
    if (!find_program(source->whole, &program)) {
        return job_refuse(job, CAUSE_CUT_SHORT, "its PostScript runs past the end of the file");
    }
    if (!check_end(job, program) || !check_page_count(job, program)) {
        return false;
    }
    g_autoptr(ScratchFile) file = scratch_write(job, program);
    g_autoptr(ScratchFile) profile = file ? ghostscript_cmyk_profile(job, (Span){0}) : NULL;
    if (!profile) {
        return false;
    }
    Span comments = comments_of(program);
    if (text_matches(comments, "%%DocumentProcessColors:[ \t]*(Cyan|Magenta|Yellow)")) {
        job_note(job, NOTE_CMYK_UNTAGGED, 0);
    }
    /* Illustrator could save a file without the procedures that draw it. */
    bool lacks_procedures = is_illustrator(comments) && !text_contains(program, "%%BeginResource");
    g_autofree char *fonts = postscript_stand_in_fonts(job, program);
    Drawing drawing = {.dpi = job->recipe->dpi,
                       .cmyk_profile = profile,
                       .cause_of_undefined =
                           lacks_procedures ? CAUSE_AI_WITHOUT_PDF : CAUSE_DAMAGED};
    Box box = bounding_box(program);
    bool is_cut_out = box.right > box.left && is_figure(program);
    return (is_cut_out ? draw_figure : draw_document)(job, drawing, fonts, file, box);
}

const Reader postscript_reader = {.format = "PostScript",
                                  .traits = TRAIT_UNPROVEN_END,
                                  .stands_alone = true,
                                  .sniff = sniff,
                                  .read = read_postscript,
                                  .missing_package = ghostscript_missing_package};
