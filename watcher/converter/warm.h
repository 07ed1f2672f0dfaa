/* The warm process: it confines itself once, then forks a child for each file. */
#pragma once

/* The hidden command by which plainjpg runs itself as one. */
#define WARM_COMMAND "--converter"

/* Serves CONTROL_FD, with the current directory as scratch space, until the worker hangs up. */
_Noreturn void warm_main(void);
