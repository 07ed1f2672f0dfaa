/* A fault of the machine, such as a full disk. It is never the file's: the file waits. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    int error;   /* an errno; 0 where all is well. ENODEV is a share that has gone. */
    char *where; /* the path at fault, as UTF-8 */
} Fault;

/* Records errno against `where`, and returns false. */
bool fault_set(Fault *fault, const char *where);

void fault_copy(Fault *to, const Fault *from);
void fault_clear(Fault *fault);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Fault, fault_clear)

/* "PATH: No space left on device" */
char *fault_text(const Fault *fault);

/* Logs "WHAT: PATH: No space left on device". */
void fault_log(const char *what, const Fault *fault);
