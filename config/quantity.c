/* The units, and how a number is read. */
#include "config/quantity.h"

#include <math.h>
#include <string.h>

const Measure MEASURE_COUNT = {"a whole number", true, {{"-", 1}}};
const Measure MEASURE_PIXELS = {"a whole number of pixels", true, {{"- px", 1}}};
const Measure MEASURE_DPI = {"a whole number of dots per inch", true, {{"- dpi", 1}}};
const Measure MEASURE_MEGAPIXELS = {"a number of megapixels", false, {{"- mp", 1e6}}};

const Measure MEASURE_TIME = {
    "a time with its unit, such as 250ms, 30s, 10m, 2h or 30d",
    false,
    {
        {"ms", G_TIME_SPAN_MILLISECOND},
        {"s sec secs second seconds 秒", G_TIME_SPAN_SECOND},
        {"m min mins minute minutes 分", G_TIME_SPAN_MINUTE},
        {"h hour hours 時間", G_TIME_SPAN_HOUR},
        {"d day days 日", G_TIME_SPAN_DAY},
    },
};

const Measure MEASURE_BYTES = {
    "a size, such as 500KB, 20MB or 4GB",
    false,
    {
        {"- b bytes", 1},
        {"k kb", 1e3},
        {"m mb", 1e6},
        {"g gb", 1e9},
        {"t tb", 1e12},
        {"kib", 0x1p10},
        {"mib", 0x1p20},
        {"gib", 0x1p30},
    },
};

const Measure MEASURE_LENGTH = {
    "a length with its unit, such as 2mm",
    false,
    {{"mm", 1}, {"cm", 10}, {"in inch inches", 25.4}},
};

char *text_fold(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *narrow = g_utf8_normalize(valid, -1, G_NORMALIZE_NFKC);
    return g_utf8_casefold(narrow, -1);
}

static const Unit *find_unit(const Measure *measure, const char *name)
{
    for (const Unit *unit = measure->units; unit->names != NULL; unit++) {
        g_auto(GStrv) names = g_strsplit(unit->names, " ", -1);
        if (g_strv_contains((const char *const *)names, *name == '\0' ? "-" : name)) {
            return unit;
        }
    }
    return NULL;
}

bool quantity_parse(const Measure *measure, const char *text, double *value)
{
    g_autofree char *folded = g_strstrip(text_fold(text));
    size_t length = strspn(folded, "0123456789.");
    g_autofree char *digits = g_strndup(folded, length);
    char *end = NULL;
    double number = g_ascii_strtod(digits, &end);
    if (length == 0 || *end != '\0' || (measure->whole && number != floor(number))) {
        return false;
    }
    const char *unit_name = g_strchug(folded + length);
    const Unit *unit = find_unit(measure, unit_name);
    *value = unit != NULL ? number * unit->factor : 0;
    return unit != NULL || (number == 0 && *unit_name == '\0'); /* zero needs no unit */
}
