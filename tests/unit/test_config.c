/* The values that a config gives. What is refused, and how, is tested through `plainjpg check`. */
#include "config/config.h"
#include "config/paper.h"
#include "watcher/files/beneath.h"

#include <fcntl.h>
#include <glib/gstdio.h>

#define FOLDER "folders:\n  - inbox: in\n    outbox: out/box\n    quarantine: bad\n"

static char *scratch;

static Config *load(const char *text)
{
    g_autofree char *path = g_build_filename(scratch, "test.yaml", NULL);
    g_assert_true(g_file_set_contents(path, text, -1, NULL));
    g_autoptr(GError) error = NULL;
    Config *config = config_load(path, &error);
    g_assert_no_error(error);
    return config;
}

static void assert_path(const char *path, const char *parent, const char *name)
{
    g_autofree char *wanted = g_build_filename(parent, name, NULL);
    g_assert_cmpstr(path, ==, wanted);
}

static void assert_default_values(const Config *config)
{
    const FolderConfig *folder = config->folders->pdata[0];
    g_assert_true(config->workers == 0 && config->queue == 1024);
    g_assert_true(folder->keep_originals == TIME_FOREVER && folder->poll == 0);
    g_assert_true(folder->quiet == 15000000 && folder->linger == 30000000);
    g_assert_true(folder->give_up == 600000000 && folder->orders == 120000000);
    g_assert_cmpstr(folder->filename_encoding, ==, "CP932");
    g_assert_true(folder->ignore[0] == NULL && folder->on_done[0] == NULL);

    Recipe recipe = config_recipe(config, &folder->treatment);
    g_assert_true(recipe.limits.file_size == 4000000000 && recipe.limits.memory == 4000000000);
    g_assert_true(recipe.limits.pixels == 1000000000 && recipe.limits.pages == 2000);
    g_assert_true(recipe.limits.time_us == 120000000);
    g_assert_true(recipe.dpi == 300 && recipe.raw == RAW_PREFER_PREVIEW);
    g_assert_true(recipe.output_count == 2 && recipe.outputs[0].exif);
    g_assert_true(recipe.outputs[0].quality == 92 && recipe.outputs[0].max == 0);
    g_assert_true(recipe.outputs[1].max == 320);
}

static void test_defaults(void)
{
    g_autoptr(Config) built_in = config_defaults();
    g_autoptr(Config) least = load(FOLDER);
    g_autoptr(Config) starter = config_for_directory(scratch, NULL);
    assert_default_values(built_in);
    assert_default_values(least);
    assert_default_values(starter);
    g_assert_true(least->reports == NULL && starter->path == NULL);
    assert_path(starter->reports, scratch, "reports");
}

static void test_starter_shows_true_defaults(void)
{
    g_autoptr(GRegex) commented_key = g_regex_new("^( *)# ([a-z_]+: )", G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *text =
        g_regex_replace(commented_key, config_starter(), -1, 0, "\\1\\2", 0, NULL);
    g_assert_cmpstr(text, !=, config_starter());
    g_autoptr(Config) config = load(text);
    assert_default_values(config);
}

static void test_paths(void)
{
    g_autoptr(Config) config = load("reports: ~/r\n" FOLDER "    on_done: [bin/tell, a/b]\n");
    const FolderConfig *folder = config->folders->pdata[0];
    assert_path(config->reports, g_get_home_dir(), "r");
    assert_path(config->state, g_get_user_state_dir(), "plainjpg");
    assert_path(folder->inbox, scratch, "in");
    assert_path(folder->originals, scratch, "out/originals");
    assert_path(folder->on_done[0], scratch, "bin/tell");
    g_assert_cmpstr(folder->on_done[1], ==, "a/b");
}

static void test_environment(void)
{
    g_setenv("STATE_DIRECTORY", "/var/lib/one:/var/lib/two", true);
    g_setenv("LC_ALL", "ja_JP.no-such-locale", true);
    g_autoptr(Config) from_locale = load(FOLDER);
    g_autoptr(Config) chosen = load("language: EN\n" FOLDER);
    g_assert_true(from_locale->language == LANGUAGE_JA && chosen->language == LANGUAGE_EN);
    g_assert_cmpstr(from_locale->state, ==, "/var/lib/one");
    g_unsetenv("STATE_DIRECTORY");
}

static void test_values_as_people_type_them(void)
{
    g_autoptr(Config) config =
        load("workers: '３'\nreports: No\nlimits: {file_size: 1.5 gb, memory: 512MiB}\n" FOLDER
             "    quiet: 30 S\n    linger: 0\n    give_up: ５分\n    orders: Off\n"
             "    outputs: [{name: a.jpg, print: l, fit: Pad, bleed: 2.5 mm, exif: No}]\n");
    const FolderConfig *folder = config->folders->pdata[0];
    g_assert_true(config->workers == 3 && config->reports == NULL);
    g_assert_true(config->limits.file_size == 1500000000 && config->limits.memory == 512 << 20);
    g_assert_true(folder->quiet == 30000000 && folder->linger == 0);
    g_assert_true(folder->give_up == 300000000 && folder->orders == TIME_FOREVER);
    OutputSpec spec = config_recipe(config, &folder->treatment).outputs[0];
    g_assert_true(spec.paper.width == 89 && spec.fit == FIT_PAD && spec.bleed_mm == 2.5);
    g_assert_false(spec.exif);
}

static void test_papers(void)
{
    static const struct {
        const char *text;
        Paper paper;
    } cases[] = {
        {"２Ｌ判", {127, 178}},  {"4 × 6", {102, 152}},    {"ワイド六切", {203, 305}},
        {"89x127mm", {89, 127}}, {"10X15 cm", {100, 150}}, {"2in x 30mm", {50.8, 30}},
    };
    Paper paper;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_assert_true(paper_parse(cases[i].text, &paper, NULL));
        g_assert_true(paper.width == cases[i].paper.width && paper.height == cases[i].paper.height);
    }
    g_assert_false(paper_parse("10x15", &paper, NULL));
    g_assert_false(paper_parse("0x15mm", &paper, NULL));
}

static void test_rules(void)
{
    g_autoptr(Config) config = load(FOLDER "    rules:\n"
                                           "      - {match: '**/2L/*', dpi: 100}\n"
                                           "      - {match: 'はがき/?.{pdf,ai}', dpi: 200}\n"
                                           "      - {match: '［急］[!0-9]*', raw: develop}\n"
                                           "    dpi: 400\n");
    static const struct {
        const char *path;
        uint32_t dpi;
        RawMode raw;
    } cases[] = {
        {"2l/a.jpg", 100, RAW_PREFER_PREVIEW},      {"x/２Ｌ/y/a.jpg", 100, RAW_PREFER_PREVIEW},
        {"12L/a.jpg", 400, RAW_PREFER_PREVIEW},     {"はか\u3099き/表.AI", 200, RAW_PREFER_PREVIEW},
        {"はがき/ab.pdf", 400, RAW_PREFER_PREVIEW}, {"［急］a.nef", 400, RAW_DEVELOP},
        {"［急］1.nef", 400, RAW_PREFER_PREVIEW},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const Treatment *treatment = config_treatment(config->folders->pdata[0], cases[i].path);
        g_assert_cmpuint(treatment->dpi, ==, cases[i].dpi);
        g_assert_true(treatment->raw == cases[i].raw && treatment->outputs->len == 2);
    }
}

static void test_ignore(void)
{
    g_autoptr(Config) config = load(FOLDER "    ignore: ['log?.txt', 'old/*']\n");
    const FolderConfig *folder = config->folders->pdata[0];
    g_assert_true(config_ignores(folder, "a/LOG1.txt") && config_ignores(folder, "old/b/c.jpg"));
    g_assert_false(config_ignores(folder, "log1-txt") || config_ignores(folder, "a/old/c.jpg"));
}

static void test_outputs_from_words(void)
{
    g_autoptr(GArray) outputs = config_outputs_new();
    const char *print[] = {"name", "/a/{x}.jpg", "print", "KG", NULL};
    g_assert_true(config_add_output(outputs, print, NULL));
    g_assert_false(config_add_output(outputs, print, NULL));
    g_assert_false(config_add_output(outputs, (const char *[]){"max", "3", NULL}, NULL));
    g_assert_cmpuint(outputs->len, ==, 1);
    g_assert_cmpstr(g_array_index(outputs, Output, 0).name, ==, "/a/{x}.jpg");
    g_assert_true(g_array_index(outputs, Output, 0).spec.paper.height == 152);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    scratch = g_dir_make_tmp("plainjpg-test-XXXXXX", NULL);
    g_test_add_func("/config/defaults", test_defaults);
    g_test_add_func("/config/starter", test_starter_shows_true_defaults);
    g_test_add_func("/config/paths", test_paths);
    g_test_add_func("/config/environment", test_environment);
    g_test_add_func("/config/values", test_values_as_people_type_them);
    g_test_add_func("/config/papers", test_papers);
    g_test_add_func("/config/rules", test_rules);
    g_test_add_func("/config/ignore", test_ignore);
    g_test_add_func("/config/outputs", test_outputs_from_words);
    int status = g_test_run();
    remove_tree(AT_FDCWD, scratch);
    return status;
}
