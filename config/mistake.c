/* Errors in what the user wrote. */
#include "config/mistake.h"

#include "config/config.h"

GQuark config_error_quark(void)
{
    return g_quark_from_static_string("plainjpg-config-error");
}

bool mistake(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(CONFIG_ERROR, 0, format, arguments));
    va_end(arguments);
    return false;
}

bool mistake_locate(GError **error, const char *file, size_t line)
{
    g_prefix_error(error, "%s:%zu: ", file, line);
    return false;
}
