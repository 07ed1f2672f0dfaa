/* Recording and wording a fault of the machine. */
#include "watcher/fault.h"

#include "watcher/log.h"

#include <errno.h>

bool fault_set(Fault *fault, const char *where)
{
    fault->error = errno;
    g_free(fault->where);
    fault->where = g_utf8_make_valid(where, -1);
    errno = fault->error;
    return false;
}

void fault_copy(Fault *to, const Fault *from)
{
    g_free(to->where);
    *to = (Fault){from->error, g_strdup(from->where)};
}

void fault_clear(Fault *fault)
{
    fault->error = 0;
    g_clear_pointer(&fault->where, g_free);
}

static const char *explain(int error)
{
    switch (error) {
    case ENODEV:
        return "the share or disk that holds it is not mounted";
    case EPROTONOSUPPORT:
        return "it was written by a later version of plainjpg";
    case EREMCHG:
        return "a link now leads it to another place; reload if that is meant";
    case EUCLEAN:
        return "it is damaged";
    default:
        return g_strerror(error);
    }
}

char *fault_text(const Fault *fault)
{
    return g_strdup_printf("%s: %s", fault->where, explain(fault->error));
}

void fault_log(const char *what, const Fault *fault)
{
    g_autofree char *text = fault_text(fault);
    log_line("%s: %s", what, text);
}
