/* Output names. */
#include "config/template.h"

static void test_expand(void)
{
    static const struct {
        const char *template;
        NameFields fields;
        const char *name;
    } cases[] = {
        {"t/{dir}/{stem}.jpg", {"", "a", "png", "", 1, 1, 1}, "t/a.jpg"},
        {"{dir}/{stem}.jpg", {"x/y", "a.b", "png", "", 1, 1, 2}, "x/y/a.b (2).jpg"},
        {"{stem}.jpeg", {"", "a", "pdf", "", 2, 3, 2}, "a (2)-002.jpeg"},
        {"{stem}/p{page}.jpg", {"", "a", "pdf", "", 12, 30, 1}, "a/p012.jpg"},
        {"{date}/{ext}/{stem}.jpg",
         {"", "{date}", "", "2027-01-31", 1, 1, 1},
         "2027-01-31/{date}.jpg"},
        {"{stem}/a.jpg", {"", "..", "png", "", 1, 1, 1}, "_/a.jpg"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_assert_true(template_check(cases[i].template, NULL));
        g_autofree char *name = template_expand(cases[i].template, &cases[i].fields);
        g_assert_cmpstr(name, ==, cases[i].name);
    }
}

static void test_refused(void)
{
    static const char *const templates[] = {
        "{name}.jpg", "{stem.jpg", "/{stem}.jpg",   "a/../../b.jpg", "{stem}.png",
        "{stem}",     ".a/b.jpg",  "a\\{stem}.jpg", "a:{stem}.jpg",  "a /b.jpg",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(templates); i++) {
        g_assert_false(template_check(templates[i], NULL));
    }
}

static void test_collisions(void)
{
    g_assert_true(templates_collide("{dir}/{stem}.jpg", "{stem}.JPG"));
    g_assert_true(templates_collide("{stem}.jpg", "{stem}-{page}.jpg"));
    g_assert_false(templates_collide("{dir}/{stem}.jpg", "L/{dir}/{stem}.jpg"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/template/expand", test_expand);
    g_test_add_func("/template/refused", test_refused);
    g_test_add_func("/template/collisions", test_collisions);
    return g_test_run();
}
