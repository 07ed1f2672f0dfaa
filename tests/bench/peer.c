/*
 * libvips at its best, for the benchmark: started once, on one thread, with no cache.
 * Each line of stdin is "TASK<tab>SOURCE<tab>OUTPUT"; each answer is "ok" or "failed", then the
 * CPU seconds used so far. The tasks are "full" (with a thumbnail), "print" (L) and "lossless".
 */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <vips/vips.h>

#define JPEG_OPTIONS "Q", 92, "subsample_mode", VIPS_FOREIGN_SUBSAMPLE_ON, NULL
#define ICC_OPTIONS                                                                                \
    "intent", VIPS_INTENT_RELATIVE, "black_point_compensation", TRUE, "depth", 8, NULL

static uint32_t number_at(const uint8_t *bytes)
{
    return (uint32_t)bytes[0] << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
}

/* Told by the red primary, since names vary. */
static bool is_srgb(VipsImage *image)
{
    const void *icc = NULL;
    size_t size = 0;
    if (vips_image_get_typeof(image, VIPS_META_ICC_NAME) == 0 ||
        vips_image_get_blob(image, VIPS_META_ICC_NAME, &icc, &size) != 0) {
        return image->Type != VIPS_INTERPRETATION_CMYK;
    }
    const uint8_t *tag = memmem(icc, size, "rXYZ", 4);
    return tag != NULL &&
           ABS(number_at((const uint8_t *)icc + number_at(tag + 4) + 8) / 65536.0 - 0.436) < 0.002;
}

/* These steps leave their images in `made`, which belong to the task's scope. */
static int load(const char *source, int page, VipsImage **made)
{
    if (g_str_has_suffix(source, ".pdf")) {
        return vips_pdfload(source, made, "page", page, "dpi", 300.0, "access",
                            VIPS_ACCESS_SEQUENTIAL, NULL);
    }
    if (g_str_has_suffix(source, ".heic")) {
        return vips_heifload(source, made, "unlimited", TRUE, "access", VIPS_ACCESS_SEQUENTIAL,
                             NULL);
    }
    *made = vips_image_new_from_file(source, "access", VIPS_ACCESS_SEQUENTIAL, NULL);
    if (*made != NULL && vips_image_get_orientation(*made) > 1) {
        g_object_unref(*made);
        *made = vips_image_new_from_file(source, "memory", TRUE, NULL);
    }
    return *made == NULL;
}

static int to_srgb(VipsImage *image, VipsImage **made)
{
    return is_srgb(image) ? vips_copy(image, made, NULL)
                          : vips_icc_transform(image, made, "srgb", "embedded", TRUE, ICC_OPTIONS);
}

static int upright_srgb(const char *source, int page, VipsImage *made[3])
{
    return load(source, page, &made[0]) || vips_autorot(made[0], &made[1], NULL) ||
           to_srgb(made[1], &made[2]);
}

static int full_size(VipsObject *scope, const char *source, const char *output)
{
    for (int page = 0, pages = 1; page < pages; page++) {
        VipsImage **made = (VipsImage **)vips_object_local_array(scope, 4);
        g_autofree char *name = g_strdup_printf("%s-%d.jpg", output, page);
        g_autofree char *thumbnail = g_strdup_printf("%s-%d-thumbnail.jpg", output, page);
        if (upright_srgb(source, page, made) || vips_jpegsave(made[2], name, JPEG_OPTIONS) ||
            vips_thumbnail(name, &made[3], 320, "size", VIPS_SIZE_DOWN, NULL) ||
            vips_jpegsave(made[3], thumbnail, JPEG_OPTIONS)) {
            return -1;
        }
        pages = g_str_has_suffix(source, ".pdf") ? vips_image_get_n_pages(made[0]) : 1;
    }
    return 0;
}

static int run(VipsObject *scope, const char *task, const char *source, const char *output)
{
    VipsImage **made = (VipsImage **)vips_object_local_array(scope, 3);
    if (strcmp(task, "full") == 0) {
        return full_size(scope, source, output);
    }
    if (strcmp(task, "lossless") == 0) {
        return upright_srgb(source, 0, made) || vips_ppmsave(made[2], output, NULL);
    }
    g_autofree char *name = g_strdup_printf("%s-0.jpg", output);
    if (load(source, 0, &made[0])) {
        return -1;
    }
    bool wide = (made[0]->Xsize > made[0]->Ysize) != vips_image_get_orientation_swap(made[0]);
    return vips_thumbnail(source, &made[1], wide ? 1500 : 1051, "height", wide ? 1051 : 1500,
                          "crop", VIPS_INTERESTING_CENTRE, NULL) ||
           to_srgb(made[1], &made[2]) || vips_jpegsave(made[2], name, JPEG_OPTIONS);
}

int main(int argc, char **argv)
{
    (void)argc;
    if (VIPS_INIT(argv[0])) {
        vips_error_exit(NULL);
    }
    vips_concurrency_set(1);
    vips_cache_set_max(0);
    for (char line[8192]; fgets(line, sizeof line, stdin) != NULL;) {
        g_auto(GStrv) words = g_strsplit(g_strchomp(line), "\t", 3);
        VipsImage *scope = vips_image_new();
        int failed = run(VIPS_OBJECT(scope), words[0], words[1], words[2]);
        g_object_unref(scope);
        vips_error_clear();
        printf("%s %f\n", failed ? "failed" : "ok", (double)clock() / CLOCKS_PER_SEC);
        fflush(stdout);
    }
    return 0;
}
