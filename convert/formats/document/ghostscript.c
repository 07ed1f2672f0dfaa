/* Runs Ghostscript, and renders the pages that it draws as they come down a pipe. */
#include "convert/formats/document/ghostscript.h"
#include "convert/colour/profiles.h"
#include "convert/formats/shared/rows.h"
#include "convert/formats/shared/text.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* Where Debian's Ghostscript looks for the font that stands in for any Japanese one. */
#define JAPANESE_FONT "/usr/share/fonts/truetype/fonts-japanese-mincho.ttf"

/* Ghostscript goes on after these, leaving part of the page out. */
#define LOST_CONTENT                                                                               \
    "page drawing error|recoverable image error|jbig2dec fatal|openjpeg error|error reading a "    \
    "stream"

/* It has faithful stand-ins for the standard fonts, which files seldom embed. */
#define REPLACED_FONT "substituting|font (?!Helvetica|Arial|Times|Courier|Symbol|Zapf).*substitute"

enum { GHOSTSCRIPT_MEMORY = 100 << 20, PIPE_SIZE = 1 << 20, ICC_SPACE_AT = 16 };
enum { FIRST_STATUS_OF_NO_START = 125 }; /* of env, stdbuf and the dynamic loader */

/*
 * Left alone, Ghostscript faults its page in 4 KB at a time, and wakes its reader for each row.
 * Colour is relative colorimetric, with a table as fine as that for every other format's inks.
 */
static const char COMMAND[] =
    "env GLIBC_TUNABLES=glibc.malloc.hugetlb=1 stdbuf -o256K "
    "gs -dSAFER -P- -dBATCH -dNOPAUSE -sDEVICE=ppmraw -sOutputFile=%stdout -sstdout=%stderr "
    "-sPAPERSIZE=a4 -d.IgnoreNumCopies=true -dMaxBitmap=40000000 "
    "-dTextAlphaBits=4 -dGraphicsAlphaBits=4 -dInterpolateControl=-1 "
    "-dRenderIntent=1 -dBlackPtComp=1 -dColorAccuracy=1";

typedef struct {
    pid_t process;
    FILE *pages;
    bool has_ended_early;
} Ghostscript;

const char *ghostscript_missing_package(void)
{
    g_autofree char *program = g_find_program_in_path("gs");
    return program ? NULL : "ghostscript";
}

ScratchFile *ghostscript_cmyk_profile(Job *job, Span own)
{
    if (span_has(own, ICC_SPACE_AT, SPAN_OF("CMYK"))) {
        return scratch_write(job, own);
    }
    g_autoptr(GBytes) profile = profile_cmyk(job);
    return profile ? scratch_write(job, span_of_bytes(profile)) : NULL;
}

static GStrv command_for(const Drawing *drawing)
{
    char dpi[G_ASCII_DTOSTR_BUF_SIZE];
    g_autofree char *resolution =
        g_strconcat("-r", g_ascii_formatd(dpi, sizeof dpi, "%.3f", drawing->dpi), NULL);
    g_autofree char *profile = g_strconcat("-sDefaultCMYKProfile=", drawing->cmyk_profile, NULL);
    g_autofree char *permit = g_strconcat("--permit-file-read=", drawing->cmyk_profile, NULL);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_auto(GStrv) common = g_strsplit(COMMAND, " ", -1);
    g_strv_builder_addv(words, (const char **)common);
    g_strv_builder_add_many(words, resolution, permit, profile, NULL);
    g_strv_builder_addv(words, (const char **)drawing->words);
    return g_strv_builder_end(words);
}

/* Else one that loops for ever would outlive a converter or a watcher that was killed. */
static void die_with_parent(G_GNUC_UNUSED void *unused)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

static bool start(Job *job, const Drawing *drawing, const char *log, Ghostscript *gs)
{
    if (ghostscript_missing_package() != NULL) {
        return job_fault(job, ENOPKG, "drawing it needs the package ghostscript");
    }
    g_auto(GStrv) command = command_for(drawing);
    g_autoptr(GError) error = NULL;
    int pages = -1, messages = open(log, O_WRONLY | O_CLOEXEC);
    g_spawn_async_with_pipes_and_fds(NULL, (const char **)command, NULL,
                                     G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD,
                                     die_with_parent, NULL, -1, -1, messages, NULL, NULL, 0,
                                     &gs->process, NULL, &pages, NULL, &error);
    close(messages);
    if (error != NULL) {
        return job_fault(job, EAGAIN, error->message);
    }
    fcntl(pages, F_SETPIPE_SZ, PIPE_SIZE);
    gs->pages = fdopen(pages, "r");
    return true;
}

/* A PPM header: "P6", comments, the size, and "255", a line each. */
static bool read_page_header(FILE *pages, uint64_t *width, uint64_t *height)
{
    char line[256];
    for (int kept = 0; kept < 3; kept += line[0] != '#') {
        if (!fgets(line, sizeof line, pages) || (kept == 0 && strcmp(line, "P6\n") != 0)) {
            return false;
        }
        if (kept == 1) {
            char *rest;
            *width = g_ascii_strtoull(line, &rest, 10);
            *height = g_ascii_strtoull(rest, NULL, 10);
        }
    }
    return true;
}

static bool read_rows(Job *job, Page *page, uint8_t *rows, size_t stride, uint32_t count)
{
    (void)job;
    Ghostscript *gs = page->reader;
    size_t size = rows_size(page);
    uint32_t together = stride == size ? count : 1;
    for (uint32_t i = 0; i < count; i += together) {
        /* The log says why, and is read once Ghostscript has ended. */
        gs->has_ended_early |= fread(rows + i * stride, size, together, gs->pages) != together;
    }
    return true;
}

static bool render_pages(Job *job, const Drawing *drawing, Ghostscript *gs, uint32_t *count)
{
    uint64_t width = 0;
    uint64_t height = 0;
    while (read_page_header(gs->pages, &width, &height)) {
        Page page = {.width = (uint32_t)width,
                     .height = (uint32_t)height,
                     .model = MODEL_RGB,
                     .x_dpi = drawing->dpi,
                     .y_dpi = drawing->dpi,
                     .read_rows = read_rows,
                     .reader = gs};
        if (!job_allow_pages(job, ++*count) || !job_allow_size(job, width, height) ||
            !page_render(job, &page)) {
            return false;
        }
    }
    return true;
}

static bool refuse_with_line(Job *job, Cause cause, const char *log, const char *pattern)
{
    g_autofree char *whole_line = g_strdup_printf("^.*(%s).*$", pattern);
    g_autoptr(GRegex) regex =
        g_regex_new(whole_line, G_REGEX_RAW | G_REGEX_CASELESS | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *line =
        g_regex_match(regex, log, 0, &match) ? g_match_info_fetch(match, 0) : NULL;
    return job_refuse(job, cause, "Ghostscript: %s", line ? g_strstrip(line) : "pages are missing");
}

static bool judge(Job *job, const Drawing *drawing, int status, bool has_all, const char *log)
{
    Span text = span_of_string(log);
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGTERM) {
        return job_fault(job, EINTR, "Ghostscript");
    }
    if (WIFSIGNALED(status)) {
        return job_refuse(job, CAUSE_CRASHED, "Ghostscript ended by signal %d", WTERMSIG(status));
    }
    /* A file can choose the status too, but only after Ghostscript has given its name. */
    if (WEXITSTATUS(status) >= FIRST_STATUS_OF_NO_START && !text_contains(text, "Ghostscript")) {
        g_autofree char *line = g_strndup(log, strcspn(log, "\n"));
        return job_fault(job, EAGAIN, line);
    }
    if (text_contains(text, "CIDFont") && access(JAPANESE_FONT, R_OK) != 0) {
        return job_fault(job, ENOPKG, "drawing its text needs the package fonts-ipaexfont-mincho");
    }
    if (WEXITSTATUS(status) != 0 || !has_all || text_matches(text, LOST_CONTENT)) {
        Cause cause = text_contains(text, "/VMerror")         ? CAUSE_TOO_MUCH_MEMORY
                      : text_contains(text, "/undefined in ") ? drawing->cause_of_undefined
                                                              : CAUSE_DAMAGED;
        return refuse_with_line(job, cause ?: CAUSE_DAMAGED, log, "error:|" LOST_CONTENT);
    }
    if (text_matches(text, REPLACED_FONT)) {
        job_note(job, NOTE_FONT_REPLACED, 0);
    }
    return true;
}

bool ghostscript_draw(Job *job, const Drawing *drawing)
{
    g_autoptr(ScratchFile) log_file = scratch_write(job, (Span){0});
    Ghostscript gs = {0};
    if (!log_file || !job_reserve(job, GHOSTSCRIPT_MEMORY) || !start(job, drawing, log_file, &gs)) {
        return false;
    }
    uint32_t count = 0;
    bool rendered = render_pages(job, drawing, &gs, &count);
    fclose(gs.pages); /* which ends Ghostscript, if it has more to write */
    int status = 0;
    waitpid(gs.process, &status, 0);
    job_release(job, GHOSTSCRIPT_MEMORY);

    g_autofree char *log = NULL;
    g_file_get_contents(log_file, &log, NULL, NULL);
    bool has_all = !gs.has_ended_early && (drawing->pages ? count == drawing->pages : count > 0);
    return rendered && judge(job, drawing, status, has_all, log ?: "");
}
