/* Recording and wording a fault of the machine. */
#include "watcher/fault.h"

#include <errno.h>

bool fault_set(Fault *fault, const char *where)
{
    fault->error = errno;
    g_free(fault->where);
    fault->where = g_utf8_make_valid(where, -1);
    errno = fault->error;
    return false;
}

void fault_clear(Fault *fault)
{
    fault->error = 0;
    g_clear_pointer(&fault->where, g_free);
}

char *fault_text(const Fault *fault)
{
    const char *why = fault->error == ENODEV ? "the share or disk that holds it is not mounted"
                                             : g_strerror(fault->error);
    return g_strdup_printf("%s: %s", fault->where, why);
}
