/*
 * A web page, script or web archive that was saved in place of a picture: the largest picture that
 * it holds. Nothing is run, and nothing is fetched.
 */
#include "convert/formats/web/web.h"
#include "convert/formats/reader.h"
#include "convert/formats/shared/embedded.h"
#include "convert/formats/shared/text.h"

#define HTML                                                                                       \
    "<(!doctype\\s+html|html|head|body|script|meta|title|img|div|iframe|style|a\\s+href)[\\s>/=]"
#define SCRIPT                                                                                     \
    "data:image\\\\?/"                                                                             \
    "|\\bfunction\\s*[\\w$]*\\(.*\\)\\s*\\{|\\b(var|let|const)\\s+[\\w$]+\\s*=|\\)\\s*=>|"         \
    "\\b(window|document|location|module|console)\\.[\\w.]+\\s*[(=]|use "                          \
    "strict|\\bexport\\s+default\\b"
#define MHTML "(^|\\n)Content-Type:\\s*multipart/related"

enum { ICON_PIXELS = 32 * 32, MIME_HEADER_SIZE = 2048, OPENING_SIZE = 512 };

void web_offer(WebSearch *search, Span picture)
{
    /* One too broken to tell its size is likely to have at least a pixel for each byte. */
    uint64_t pixels = embedded_pixels(search->job, picture) ?: picture.size;
    if (pixels > search->pixels) {
        g_clear_pointer(&search->largest, g_bytes_unref);
        search->largest = g_bytes_new(picture.data, picture.size);
        search->pixels = pixels;
    }
}

static bool is_web_archive(Span head)
{
    return span_has(head, 0, SPAN_OF("bplist00")) &&
           (text_contains(head, "WebMainResource") || text_contains(head, "WebResource"));
}

static bool is_mhtml(Span head)
{
    return text_is_plain(span_first(head, 64)) &&
           text_matches(span_first(head, MIME_HEADER_SIZE), MHTML);
}

static bool sniff(Job *job, Source *source)
{
    Span head = source->head;
    bool is_text = text_is_plain(span_first(head, OPENING_SIZE));
    const char *format = is_web_archive(head)                    ? "Web archive"
                         : is_mhtml(head)                        ? "MHTML"
                         : is_text && text_matches(head, HTML)   ? "HTML"
                         : is_text && text_matches(head, SCRIPT) ? "JavaScript"
                                                                 : NULL;
    if (format) {
        job_name_format(job, format);
    }
    return format != NULL;
}

/* A page need not close its elements, but it does not end in the middle of a tag or a picture. */
static bool ends_properly(Span text)
{
    bool is_in_tag = text_matches(text_after_last(text, "<"), "\\A/?[a-z][^>]*+\\z") &&
                     text_matches(span_first(text, OPENING_SIZE), "\\A\\W*<");
    bool is_in_picture = text_matches(text_after_last(text, "base64,"), "\\A[a-z0-9+/]*+\\z");
    return !is_in_tag && !is_in_picture && text.data[text.size - 1] != 0;
}

static bool search_file(WebSearch *search, Span file)
{
    if (is_web_archive(span_first(file, SOURCE_HEAD_SIZE))) {
        return web_search_property_list(search, file);
    }
    if (is_mhtml(file)) {
        return web_search_mime(search, file);
    }
    web_search_text(search, file);
    return ends_properly(file);
}

static bool read_web(Job *job, Source *source)
{
    if (!source_load(job, source) || !job_reserve(job, 2 * source->size)) {
        return false;
    }
    WebSearch search = {.job = job, .pixels = ICON_PIXELS};
    bool is_whole = search_file(&search, source->whole);
    g_autoptr(GBytes) largest = search.largest;
    if (!is_whole) {
        return job_refuse(job, CAUSE_CUT_SHORT, "the page does not end");
    }
    if (!largest) {
        return job_refuse(job, CAUSE_WEB_PAGE, "no picture larger than an icon is inside it");
    }
    job_note(job, NOTE_FROM_WEB_PAGE, 0);
    return embedded_render(job, span_of_bytes(largest), NULL);
}

const Reader web_reader = {.format = "HTML",
                           .traits = TRAIT_UNPROVEN_END,
                           .stands_alone = true,
                           .sniff = sniff,
                           .read = read_web};
