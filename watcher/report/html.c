/* Escaping, and the frame of a page. */
#include "watcher/report/html.h"

enum { REFRESH_SECONDS = 10 };

/* Tables and inline blocks must suffice: Windows 7 may have only Internet Explorer 8. */
static const char STYLE[] =
    "body{margin:0;background:#f4f3ef;color:#23272e;font-size:15px;line-height:1.5;\n"
    " font-family:'Segoe UI',Meiryo,'Hiragino Sans',\n"
    " 'Noto Sans','Liberation Sans',IPAexGothic,sans-serif}\n"
    ".page{max-width:1080px;margin:0 auto;padding:20px 24px 40px}\n"
    ".brand{color:#656b75;font-size:13px;letter-spacing:1px}\n"
    "h1{margin:0 0 14px;font-size:26px;line-height:1.3;word-wrap:break-word}\n"
    "h2{margin:28px 0 10px;font-size:17px;page-break-after:avoid}\n"
    "a{color:#1b5fae}\n"
    ".minor{color:#656b75;font-size:13px;font-weight:normal}\n"
    ".name{font-weight:bold;word-wrap:break-word}\n"
    ".banner{margin-bottom:16px;padding:12px 18px;border-left:6px solid;border-radius:4px}\n"
    ".banner b{display:block;font-size:19px}\n"
    ".banner .minor{color:#454b54}\n"
    ".good{background:#e1f1e4;color:#1c6534}\n"
    ".bad{background:#fbe6e2;color:#a32a1b}\n"
    ".stopped{background:#fcf0d2;color:#77540a}\n"
    "table{width:100%;table-layout:fixed;border-collapse:collapse;background:#fff;\n"
    " border:1px solid #dedcd5}\n"
    "th,td{padding:9px 14px;text-align:left;vertical-align:top;word-wrap:break-word}\n"
    "th{color:#656b75;font-size:13px;font-weight:normal}\n"
    "td{border-top:1px solid #e9e7e1}\n"
    "tr{page-break-inside:avoid}\n"
    ".count{width:76px;text-align:right}\n"
    ".when{width:130px;text-align:right}\n"
    ".folders td{vertical-align:middle}\n"
    ".folders td.count{font-size:22px}\n"
    ".zero{color:#8b9098}\n"
    ".alarm{color:#a32a1b;font-weight:bold}\n"
    ".code{padding:1px 6px;border-radius:3px;font-size:12px;white-space:nowrap}\n"
    ".cards{margin-right:-12px;font-size:0}\n"
    ".card{display:inline-block;width:188px;margin:0 12px 12px 0;padding:8px;vertical-align:top;\n"
    " background:#fff;border:1px solid #dedcd5;border-radius:4px;font-size:13px;\n"
    " word-wrap:break-word;page-break-inside:avoid}\n"
    ".frame{height:141px;margin-bottom:6px;background:#ecebe6;line-height:141px;font-size:0;\n"
    " text-align:center;overflow:hidden}\n"
    ".frame img{max-width:188px;max-height:141px;vertical-align:middle;border:0}\n"
    ".card .minor{font-size:12px}\n"
    ".note{margin-top:4px;padding:3px 6px;background:#f1f0eb;font-size:12px;line-height:1.4}\n"
    ".caution{background:#fcf0d2;color:#674806}\n"
    "@media screen{.cards{display:flex;flex-wrap:wrap}}\n"
    "@page{margin:12mm}\n"
    "@media print{\n"
    " body{background:#fff;font-size:12px}\n"
    " .page{padding:0 1px}\n"
    " .minor{font-size:11px}\n"
    " .screen{display:none}\n"
    " .cards{margin:0;orphans:1;widows:1}\n"
    " .card{width:156px;margin:0 6px 6px 0;padding:5px;font-size:11px}\n"
    " .card .minor,.note{font-size:10px}\n"
    " .frame{height:117px;line-height:117px;background:none}\n"
    " .frame img{max-width:156px;max-height:117px}\n"
    "}\n";

void html_add(Html *html, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *escaped = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_autoptr(GString) markup = g_string_new(escaped);
    g_string_replace(markup, "&apos;", "&#39;", 0); /* unknown to Internet Explorer 8 */
    g_string_append(html->text, markup->str);
}

const char *html_label(const Html *html, Label label)
{
    return words_label(html->language, label);
}

void html_add_time(Html *html, Label format, int64_t time)
{
    g_autofree char *text = words_time(html->language, format, time);
    html_add(html, "%s", text);
}

void html_add_name(Html *html, const char *name)
{
    g_autofree char *printable = words_printable(name);
    html_add(html, "%s", printable);
}

void html_add_address(Html *html, const char *path)
{
    /* On a share, Internet Explorer reads %-escapes in the PC's code page: UTF-8 stays as it is. */
    g_autofree char *address = g_uri_escape_string(path, "/", true);
    html_add(html, "%s", address);
}

Html html_begin(Language language, const char *title, bool is_sheet)
{
    Html html = {g_string_new(NULL), language, is_sheet};
    html_add(&html,
             "<!DOCTYPE html>\n<html lang=\"%s\">\n<head>\n<meta charset=\"utf-8\">\n"
             "<meta http-equiv=\"X-UA-Compatible\" content=\"IE=edge\">\n"
             "<meta http-equiv=\"Content-Security-Policy\" content=\"script-src 'none'\">\n"
             "<meta name=\"viewport\" content=\"width=device-width\">\n",
             html_label(&html, LABEL_LANGUAGE_TAG));
    if (!is_sheet) {
        html_add(&html, "<meta http-equiv=\"refresh\" content=\"%d\">\n", REFRESH_SECONDS);
    }
    html_add(&html, "<title>");
    html_add_name(&html, title);
    html_add(&html, " - plainjpg</title>\n<style>\n");
    g_string_append(html.text, STYLE);
    html_add(&html, "</style>\n</head>\n<body>\n<div class=\"page\">\n"
                    "<div class=\"brand\">plainjpg</div>\n<h1>");
    html_add_name(&html, title);
    html_add(&html, "</h1>\n");
    return html;
}

GString *html_end(Html *html)
{
    html_add(html, "</div>\n</body>\n</html>\n");
    return g_steal_pointer(&html->text);
}
