/*
 * When is a file complete? No event proves it, so this weighs what was heard, what was seen and
 * the clock. It is pure: it touches no file and reads no clock. Times are in microseconds.
 */
#pragma once

#include "watcher/files/stamp.h"
#include "watcher/status.h"

/* The last thing that inotify said. It counts only where no lease can say who is writing. */
typedef enum { SIGN_NONE, SIGN_WRITING, SIGN_CLOSED, SIGN_RENAMED } Sign;

/* The stillness that its next step needs. Any change starts again from none. */
typedef enum { HOLD_NONE, HOLD_QUIET, HOLD_GIVE_UP, HOLD_LINGER } Hold;

typedef struct {
    Stamp stamp;
    int64_t still_since;
    int64_t changed_at; /* by the file's own ctime, which is a remote machine's word */
    bool is_seen;
    Sign sign;
    Writer writer;
    Hold hold;
} Settle;

typedef struct {
    int64_t quiet, linger, give_up, poll;
    bool is_blind; /* to other machines' writers */
    bool is_once;  /* there will be no time to watch it stand still */
} Patience;

typedef struct {
    Stamp stamp;
    int64_t age; /* since its ctime */
    Writer writer;
} Sight;

void settle_hear(Settle *settle, Sign sign, int64_t now);

/* Whether the file has changed. */
bool settle_see(Settle *settle, const Sight *sight, const Patience *patience, int64_t now);

typedef struct {
    int64_t until; /* when to look again; if that is not after now, it is ready */
    WaitReason why;
    bool is_open_ended; /* it waits on a writer, and not only on the clock */
} Wait;

Wait settle_wait(const Settle *settle, const Patience *patience, int64_t now);

/* The Traits of the formats that may not be published yet. */
uint32_t settle_postponed_traits(const Settle *settle, const Patience *patience, int64_t now);
