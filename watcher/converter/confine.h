/* The walls round a converter. Its children, Ghostscript among them, inherit all of them. */
#pragma once

#include <stdbool.h>

/* The kernel's Landlock version; 0 if it has none. */
int confine_landlock_abi(void);

/*
 * Gives up root, and all files but fonts, libraries and the current directory, using the rights
 * that Landlock version `abi` knows. Then filters system calls. False with errno.
 */
bool confine(int abi);

/* Only the last of those steps. */
bool confine_system_calls(void);

/* What is in force on this machine, in a sentence. */
char *confine_description(void);
