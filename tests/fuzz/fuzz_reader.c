/* A libFuzzer target for the reader that READER names. Its outputs are thrown away. */
#include "convert/formats/reader.h"

#include <fcntl.h>
#include <stdlib.h>

#ifndef READER
#define READER bmp_reader
#endif

extern const Reader READER;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
const char *__lsan_default_suppressions(void); // NOLINT: the name is the sanitizer's

/* dav1d loses a few bytes over some damaged frames, which a process for each file never feels. */
const char *__lsan_default_suppressions(void)
{
    return "leak:libdav1d";
}

static void reserve_memory(uint64_t bytes)
{
    (void)bytes;
}

static int open_output(uint32_t page, uint32_t output, uint32_t width, uint32_t height)
{
    (void)page, (void)output, (void)width, (void)height;
    return open("/dev/null", O_WRONLY | O_CLOEXEC);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const Host host = {.reserve_memory = reserve_memory, .open_output = open_output};
    /* Decoders take other paths for a small output, so its size varies with the input's. */
    const Recipe recipe = {
        .limits = {.file_size = 1 << 24, .pixels = 1 << 18, .pages = 8, .memory = 1 << 28},
        .dpi = 72,
        .output_count = 1,
        .outputs = {{.quality = 92, .max = 8U << size % 5, .exif = true}}};
    const ConvertRequest request = {
        .source = -1, .cmyk_profile = -1, .threads = 1, .recipe = &recipe, .host = &host};

    /* Ghostscript is not ours to fuzz, and is slow: the readers stop where they would start it. */
    setenv("PATH", "/nonexistent", 1);

    Verdict verdict = {0};
    Job job = {.request = &request, .recipe = &recipe, .verdict = &verdict};
    Source source = source_of_memory((Span){data, size});
    if (size > 0 && READER.sniff(&job, &source) && !READER.read(&job, &source) &&
        verdict.cause == CAUSE_NONE && verdict.machine_errno == 0) {
        abort(); /* a reader that gives up must say why */
    }
    return 0;
}
