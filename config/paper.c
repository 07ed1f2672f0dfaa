/* The print presets, and sizes given outright. */
#include "config/paper.h"

#include "config/mistake.h"
#include "config/quantity.h"

#include <string.h>

enum { SMALLEST_SIDE_MM = 5, LARGEST_SIDE_MM = 2000 };

static const struct {
    const char *names[5];
    Paper paper;
} PRESETS[] = {
    {{"ましかく", "square"}, {89, 89}},
    {{"DSC"}, {89, 119}},
    {{"L", "3.5x5"}, {89, 127}},
    {{"LW"}, {89, 133}},
    {{"はがき", "ハガキ", "hagaki", "postcard"}, {100, 148}},
    {{"KG", "4x6"}, {102, 152}},
    {{"DSCW"}, {127, 169}},
    {{"2L", "5x7"}, {127, 178}},
    {{"A5"}, {148, 210}},
    {{"六切", "六つ切", "六つ切り", "8x10"}, {203, 254}},
    {{"ワイド六切", "六切ワイド", "8x12"}, {203, 305}},
    {{"A4"}, {210, 297}},
    {{"四切", "四つ切", "四つ切り", "10x12"}, {254, 305}},
    {{"ワイド四切", "四切ワイド"}, {254, 366}},
    {{"A3"}, {297, 420}},
    {{"半切", "14x17"}, {356, 432}},
};

/* "２Ｌ判" is "2l", and "4 × 6" is "4x6". */
static char *plain_spelling(const char *text)
{
    g_autofree char *folded = text_fold(text);
    GString *spelling = g_string_new(folded);
    g_string_replace(spelling, "×", "x", 0);
    g_string_replace(spelling, " ", "", 0);
    g_string_replace(spelling, "判", "", 0);
    return g_string_free(spelling, false);
}

static bool find_preset(const char *spelling, Paper *paper)
{
    for (size_t i = 0; i < G_N_ELEMENTS(PRESETS); i++) {
        for (const char *const *name = PRESETS[i].names; *name != NULL; name++) {
            if (g_ascii_strcasecmp(*name, spelling) == 0) {
                *paper = PRESETS[i].paper;
                return true;
            }
        }
    }
    return false;
}

/* The first side may leave its unit to the second. */
static bool parse_sides(const char *spelling, Paper *paper)
{
    g_auto(GStrv) sides = g_strsplit(spelling, "x", -1);
    if (g_strv_length(sides) != 2 || !quantity_parse(&MEASURE_LENGTH, sides[1], &paper->height)) {
        return false;
    }
    g_autofree char *width =
        g_strconcat(sides[0], sides[1] + strspn(sides[1], "0123456789."), NULL);
    return quantity_parse(&MEASURE_LENGTH, sides[0], &paper->width) ||
           quantity_parse(&MEASURE_LENGTH, width, &paper->width);
}

bool paper_parse(const char *text, Paper *paper, GError **error)
{
    g_autofree char *spelling = plain_spelling(text);
    if (!find_preset(spelling, paper) && !parse_sides(spelling, paper)) {
        g_autoptr(GString) names = g_string_new(NULL);
        for (size_t i = 0; i < G_N_ELEMENTS(PRESETS); i++) {
            g_string_append_printf(names, "%s, ", PRESETS[i].names[0]);
        }
        return mistake(error,
                       "\"%s\" is not a print size; use %s4x6, 5x7, 8x10, or a size with its "
                       "unit, such as 89x127mm",
                       text, names->str);
    }
    if (MIN(paper->width, paper->height) < SMALLEST_SIDE_MM ||
        MAX(paper->width, paper->height) > LARGEST_SIDE_MM) {
        return mistake(error, "\"%s\" is out of range; each side must be from %dmm to %dmm", text,
                       SMALLEST_SIDE_MM, LARGEST_SIDE_MM);
    }
    return true;
}
