/* Follows a page's content just far enough to tell a scan, or a page of text alone, from others. */
#include "convert/formats/document/ghostscript.h"
#include "convert/formats/document/pdf.h"
#include "convert/formats/shared/text.h"

#include <math.h>

enum { MAX_FORM_DEPTH = 4, MAX_FORMS = 256, MAX_SAVED = 32, WORD_SIZE = 128, INVISIBLE_TEXT = 3 };

static const double EDGE_SLACK = 0.004; /* of the page's side */

typedef struct {
    PdfMatrix matrix;
    bool text_is_invisible;
} State;

typedef struct {
    const Job *job;
    qpdf_data pdf;
    PdfMarks *marks;
    qpdf_oh resources;
    int depth;
    unsigned *forms; /* followed so far on this page */
    State state, saved[MAX_SAVED];
    size_t saved_count;
    double numbers[6]; /* the latest operands, the last one last */
    char name[WORD_SIZE];
    bool path_spans_page;
} Painter;

static void follow(Painter painter, GBytes *bytes);

static bool is_among(const char *word, const char *const *words)
{
    return g_strv_contains(words, word);
}
#define IS_AMONG(word, ...) is_among(word, (const char *const[]){__VA_ARGS__, NULL})

static void transform(State *state, const double *by)
{
    PdfMatrix m = state->matrix;
    state->matrix =
        (PdfMatrix){by[0] * m.xx + by[1] * m.xy,        by[0] * m.yx + by[1] * m.yy,
                    by[2] * m.xx + by[3] * m.xy,        by[2] * m.yx + by[3] * m.yy,
                    by[4] * m.xx + by[5] * m.xy + m.x0, by[4] * m.yx + by[5] * m.yy + m.y0};
}

/* How far the unit square falls short of the page's edges, and how far it overshoots them. */
static void compare_with_page(const PdfMarks *marks, const PdfMatrix *m, bool *spans, bool *fits)
{
    double across = m->xx + m->xy;
    double down = m->yx + m->yy;
    double gaps[] = {
        MIN(m->x0, m->x0 + across) / marks->width, 1 - MAX(m->x0, m->x0 + across) / marks->width,
        MIN(m->y0, m->y0 + down) / marks->height, 1 - MAX(m->y0, m->y0 + down) / marks->height};
    *spans = *fits = MIN(fabs(m->xx) + fabs(m->yy), fabs(m->xy) + fabs(m->yx)) < 0.1;
    for (size_t i = 0; i < G_N_ELEMENTS(gaps); i++) {
        *spans &= gaps[i] < EDGE_SLACK;
        *fits &= fabs(gaps[i]) < EDGE_SLACK;
    }
}

static bool spans_page(const Painter *painter, double x, double y, double width, double height)
{
    State state = painter->state;
    transform(&state, (double[]){width, 0, 0, height, x, y});
    bool spans;
    bool fits;
    compare_with_page(painter->marks, &state.matrix, &spans, &fits);
    return spans;
}

/* A small photo or logo can have thousands of dots to the inch, which its page has no use for. */
static double most_dpi_for(double share_of_page)
{
    return share_of_page > 0.5 ? INFINITY : share_of_page > 0.02 ? 600 : 300;
}

static void paint_picture(Painter *painter, qpdf_oh picture)
{
    qpdf_data pdf = painter->pdf;
    PdfMarks *marks = painter->marks;
    const PdfMatrix *m = &painter->state.matrix;
    bool spans;
    bool fits;
    compare_with_page(marks, m, &spans, &fits);
    bool is_opaque = !pdf_has(pdf, picture, "/SMask") && !pdf_has(pdf, picture, "/Mask") &&
                     !pdf_has(pdf, picture, "/OC") && pdf_has(pdf, picture, "/ColorSpace");
    if (spans && is_opaque && !marks->has_effects) {
        marks->has_drawing = marks->has_text = false;
        marks->dpi = 0;
    }
    marks->cover = fits && is_opaque ? picture : 0;
    marks->cover_matrix = *m;
    marks->has_inks |= pdf_picture_colours(pdf, picture) == 4;
    marks->has_untagged_inks |= pdf_names(pdf, picture, "/ColorSpace", "/DeviceCMYK");
    marks->has_broken_picture |= pdf_picture_is_broken(painter->job, pdf, picture);

    double area = fabs(m->xx * m->yy - m->xy * m->yx);
    marks->picture_area += area;
    double across;
    double down;
    pdf_picture_dpi(pdf, picture, m, &across, &down);
    double most = most_dpi_for(area / (marks->width * marks->height));
    marks->dpi = fmax(marks->dpi, fmin(fmax(across, down), most));
}

static void paint_form(const Painter *outer, qpdf_oh form)
{
    qpdf_data pdf = outer->pdf;
    if (outer->depth == MAX_FORM_DEPTH || ++*outer->forms > MAX_FORMS) {
        outer->marks->has_drawing = true;
        return;
    }
    Painter inner = *outer;
    inner.depth++;
    inner.saved_count = 0;
    if (pdf_has(pdf, form, "/Resources")) {
        inner.resources = pdf_get(pdf, form, "/Resources");
    }
    double numbers[6];
    if (pdf_numbers(pdf, pdf_get(pdf, form, "/Matrix"), numbers, 6)) {
        transform(&inner.state, numbers);
    }
    double area_before = inner.marks->picture_area;
    g_autoptr(GBytes) content = pdf_stream(pdf, form, true);
    follow(inner, content);
    inner.marks->has_effects |= inner.marks->picture_area > area_before; /* a form clips */
}

static void paint_object(Painter *painter)
{
    qpdf_data pdf = painter->pdf;
    qpdf_oh object = pdf_get(pdf, pdf_get(pdf, painter->resources, "/XObject"), painter->name);
    if (pdf_names(pdf, object, "/Subtype", "/Image")) {
        paint_picture(painter, object);
    } else if (pdf_names(pdf, object, "/Subtype", "/Form")) {
        paint_form(painter, object);
    } else {
        painter->marks->has_drawing = true;
        /* A form may borrow its page's resources, and a name may be spelled in other ways. */
        bool is_sure = painter->depth == 0 && strchr(painter->name, '#') == NULL &&
                       strlen(painter->name) < WORD_SIZE - 1;
        painter->marks->has_broken_picture |= is_sure && qpdf_oh_is_null(pdf, object);
    }
}

static void operate(Painter *painter, const char *word)
{
    PdfMarks *marks = painter->marks;
    const double *n = painter->numbers;
    if (IS_AMONG(word, "q") && painter->saved_count < MAX_SAVED) {
        painter->saved[painter->saved_count++] = painter->state;
    } else if (IS_AMONG(word, "Q") && painter->saved_count > 0) {
        painter->state = painter->saved[--painter->saved_count];
    } else if (IS_AMONG(word, "cm")) {
        transform(&painter->state, n);
    } else if (IS_AMONG(word, "Do")) {
        paint_object(painter);
    } else if (IS_AMONG(word, "Tr")) {
        painter->state.text_is_invisible = n[5] == INVISIBLE_TEXT;
        marks->has_effects |= n[5] > INVISIBLE_TEXT;
    } else if (IS_AMONG(word, "Tj", "TJ", "'", "\"") && !painter->state.text_is_invisible) {
        marks->has_text = true;
        marks->has_text_in_form |= painter->depth > 0;
    } else if (IS_AMONG(word, "re", "m", "l", "c", "v", "y")) {
        painter->path_spans_page = word[0] == 'r' && spans_page(painter, n[2], n[3], n[4], n[5]);
    } else if (IS_AMONG(word, "W", "W*")) {
        marks->has_effects |= !painter->path_spans_page;
    } else if (IS_AMONG(word, "gs", "q")) {
        marks->has_effects = true;
    } else if (IS_AMONG(word, "k", "K")) {
        marks->has_inks = marks->has_untagged_inks = true;
    } else if (IS_AMONG(word, "BDC")) {
        marks->has_effects = marks->has_layers = true;
    } else if (IS_AMONG(word, "f", "F", "f*", "S", "s", "B", "B*", "b", "b*", "sh", "BI")) {
        marks->has_drawing = true;
    }
}

static bool is_delimiter(uint8_t byte)
{
    return byte <= ' ' || strchr("()<>[]{}/%", byte);
}

static void skip_string(Cursor *content)
{
    for (size_t depth = 1; depth > 0 && cursor_left(content) > 0;) {
        uint8_t byte = cursor_u8(content);
        cursor_take(content, byte == '\\');
        depth += byte == '(';
        depth -= byte == ')';
    }
}

/* The next name, number or operator; empty for whatever else was stepped over. */
static void read_word(Cursor *content, char word[WORD_SIZE])
{
    size_t size = 0;
    uint8_t first = cursor_u8(content);
    if (first == '(') {
        skip_string(content);
    } else if (first == '%') {
        while (!strchr("\r\n", cursor_u8(content))) {
        }
    } else if (first == '/' || !is_delimiter(first)) {
        word[size++] = (char)first;
        while (cursor_left(content) > 0 && !is_delimiter(content->bytes.data[content->at]) &&
               size < WORD_SIZE - 1) {
            word[size++] = (char)cursor_u8(content);
        }
    }
    word[size] = '\0';
}

static void follow(Painter painter, GBytes *bytes)
{
    Cursor content = cursor_big(span_of_bytes(bytes));
    char word[WORD_SIZE] = "";
    /* An inline picture's bytes are not words, so there is no following past one. */
    while (cursor_left(&content) > 0 && !g_str_equal(word, "BI")) {
        read_word(&content, word);
        if (word[0] == '/') {
            g_strlcpy(painter.name, word, sizeof painter.name);
        } else if (word[0] && strchr("+-.0123456789", word[0])) {
            memmove(painter.numbers, painter.numbers + 1, 5 * sizeof(double));
            painter.numbers[5] = g_ascii_strtod(word, NULL);
        } else if (word[0]) {
            operate(&painter, word);
        }
    }
}

/* Sets the page's size, and returns what maps its user space to the page as it is shown. */
static PdfMatrix frame_page(qpdf_data pdf, qpdf_oh page, PdfMarks *marks)
{
    double low[2] = {-INFINITY, -INFINITY};
    double high[2] = {INFINITY, INFINITY};
    for (size_t i = 0; i < 2; i++) {
        double box[4];
        if (pdf_numbers(pdf, pdf_get(pdf, page, i ? "/CropBox" : "/MediaBox"), box, 4)) {
            for (size_t axis = 0; axis < 2; axis++) {
                low[axis] = MAX(low[axis], MIN(box[axis], box[axis + 2]));
                high[axis] = MIN(high[axis], MAX(box[axis], box[axis + 2]));
            }
        }
    }
    double unit = 1;
    double degrees = 0;
    qpdf_oh_get_value_as_number(pdf, pdf_get(pdf, page, "/UserUnit"), &unit);
    qpdf_oh_get_value_as_number(pdf, pdf_get(pdf, page, "/Rotate"), &degrees);
    size_t across = fabs(fmod(degrees, 180)) == 90;
    marks->width = (high[across] - low[across]) * unit;
    marks->height = (high[!across] - low[!across]) * unit;
    double cosine = unit * cos(degrees * G_PI / 180);
    double sine = unit * sin(degrees * G_PI / 180);
    State shown = {.matrix = {cosine, sine, sine, -cosine, marks->width / 2, marks->height / 2}};
    transform(&shown, (double[]){1, 0, 0, 1, -(low[0] + high[0]) / 2, -(low[1] + high[1]) / 2});
    return shown.matrix;
}

PdfMarks pdf_page_marks(const Job *job, qpdf_data pdf, qpdf_oh page)
{
    PdfMarks marks = {0};
    unsigned forms = 0;
    Painter painter = {.job = job,
                       .pdf = pdf,
                       .marks = &marks,
                       .forms = &forms,
                       .resources = pdf_get(pdf, page, "/Resources"),
                       .state.matrix = frame_page(pdf, page, &marks)};
    if (!(marks.width > 0 && marks.height > 0 && isfinite(marks.width * marks.height))) {
        return (PdfMarks){.has_drawing = true};
    }
    g_autoptr(GBytes) content = pdf_content(pdf, page);
    follow(painter, content);
    qpdf_oh annotations = pdf_get(pdf, page, "/Annots");
    marks.has_effects |=
        qpdf_oh_get_array_n_items(pdf, qpdf_oh_wrap_in_array(pdf, annotations)) > 0 &&
        !qpdf_oh_is_null(pdf, annotations);
    return marks;
}
