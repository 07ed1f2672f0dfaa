/* The rules of settling. */
#include "watcher/folder/intake/settle.h"

#include "convert/verdict.h"

/* A lease can say "busy" just after the writer has closed, and no further event comes. */
#define SOONEST_PROBE (20 * G_TIME_SPAN_MILLISECOND)
#define LATEST_PROBE G_TIME_SPAN_SECOND

static void restart(Settle *settle, int64_t now)
{
    settle->still_since = now;
    settle->hold = HOLD_NONE;
}

void settle_hear(Settle *settle, Sign sign, int64_t now)
{
    settle->sign = sign;
    if (sign == SIGN_WRITING) {
        restart(settle, now);
    }
}

bool settle_see(Settle *settle, const Sight *sight, const Patience *patience, int64_t now)
{
    bool is_hidden = patience->is_blind && sight->writer == WRITER_NONE;
    settle->writer = is_hidden ? WRITER_UNKNOWN : sight->writer;
    if (settle->is_seen && stamp_equal(&sight->stamp, &settle->stamp)) {
        return false;
    }
    settle->changed_at = now - MAX(sight->age, 0);
    /* Never by mtime, which a copy sets to whatever it likes. */
    restart(settle, settle->is_seen || patience->is_blind ? now : settle->changed_at);
    settle->stamp = sight->stamp;
    settle->is_seen = true;
    return true;
}

static Sign trusted_sign(const Settle *settle, const Patience *patience)
{
    return patience->is_blind ? SIGN_NONE : settle->sign;
}

static int64_t hold_ends(const Settle *settle, const Patience *patience)
{
    int64_t linger = patience->is_once && !patience->is_blind ? 0 : patience->linger;
    int64_t gave_up =
        patience->give_up + (patience->is_once ? settle->changed_at : settle->still_since);
    switch (settle->hold) {
    case HOLD_QUIET:
        return settle->still_since + patience->quiet;
    case HOLD_GIVE_UP:
        return MAX(gave_up, settle->still_since + linger);
    case HOLD_LINGER:
        return settle->still_since + linger;
    default:
        return settle->still_since;
    }
}

Wait settle_wait(const Settle *settle, const Patience *patience, int64_t now)
{
    if (settle->writer == WRITER_PRESENT) {
        int64_t pause = CLAMP((now - settle->still_since) / 2, SOONEST_PROBE, LATEST_PROBE);
        return (Wait){now + pause, WAIT_WRITER, true};
    }
    Sign sign = trusted_sign(settle, patience);
    if (settle->writer == WRITER_UNKNOWN && (sign == SIGN_NONE || sign == SIGN_WRITING)) {
        /* A change of size or time by name is heard as a write, and no close follows it. */
        int64_t needed = sign == SIGN_WRITING ? patience->give_up : patience->poll;
        if (now < settle->still_since + needed) {
            return (Wait){settle->still_since + needed, WAIT_WRITER, false};
        }
    }
    static const WaitReason reasons[] = {
        [HOLD_NONE] = WAIT_TURN,
        [HOLD_QUIET] = WAIT_QUIET,
        [HOLD_GIVE_UP] = WAIT_INCOMPLETE,
        [HOLD_LINGER] = WAIT_LINGER,
    };
    bool awaits_the_rest =
        settle->hold == HOLD_GIVE_UP && now < settle->changed_at + patience->give_up;
    return (Wait){hold_ends(settle, patience), reasons[settle->hold], awaits_the_rest};
}

uint32_t settle_postponed_traits(const Settle *settle, const Patience *patience, int64_t now)
{
    if (now >= settle->still_since + patience->quiet) {
        return 0;
    }
    bool is_known_closed =
        settle->writer == WRITER_NONE || trusted_sign(settle, patience) == SIGN_CLOSED;
    return TRAIT_GROWS_PAGES | (is_known_closed ? 0 : TRAIT_UNPROVEN_END);
}
