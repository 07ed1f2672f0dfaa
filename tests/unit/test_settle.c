/* The settle machine, against a clock that the test holds. */
#include "watcher/folder/intake/settle.h"

#include "convert/verdict.h"

#define S G_TIME_SPAN_SECOND
#define START (1000 * S)

static const Patience local = {
    .quiet = 15 * S, .linger = 30 * S, .give_up = 600 * S, .poll = 2 * S};

static bool see(Settle *settle, const Patience *patience, uint64_t size, Writer writer, int64_t now)
{
    return settle_see(settle, &(Sight){{.size = size}, 0, writer}, patience, now);
}

static int64_t ready_at(const Settle *settle, const Patience *patience)
{
    return settle_wait(settle, patience, settle->still_since).until;
}

static void test_a_lease_decides(void)
{
    Settle settle = {0};
    settle_hear(&settle, SIGN_CLOSED, START);
    see(&settle, &local, 1, WRITER_PRESENT, START);
    for (int64_t now = START; now < START + 2000 * S; now += 100 * S) {
        Wait wait = settle_wait(&settle, &local, now);
        g_assert_true(wait.until > now && wait.until <= now + S && wait.why == WAIT_WRITER);
    }
    settle_hear(&settle, SIGN_WRITING, START + S);
    g_assert_false(see(&settle, &local, 1, WRITER_NONE, START + S));
    g_assert_cmpint(ready_at(&settle, &local), ==, START + S);
    g_assert_cmpuint(settle_postponed_traits(&settle, &local, START + 15 * S), ==,
                     TRAIT_GROWS_PAGES);
    g_assert_cmpuint(settle_postponed_traits(&settle, &local, START + 16 * S), ==, 0);
}

static void test_signs_decide_without_one(void)
{
    static const struct {
        Sign sign;
        int32_t wait;
        uint32_t postponed;
    } cases[] = {
        {SIGN_CLOSED, 0, TRAIT_GROWS_PAGES},
        {SIGN_RENAMED, 0, TRAIT_GROWS_PAGES | TRAIT_UNPROVEN_END},
        {SIGN_NONE, 2 * S, TRAIT_GROWS_PAGES | TRAIT_UNPROVEN_END},
        {SIGN_WRITING, 600 * S, TRAIT_GROWS_PAGES | TRAIT_UNPROVEN_END},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Settle settle = {0};
        settle_hear(&settle, cases[i].sign, START);
        see(&settle, &local, 1, WRITER_UNKNOWN, START);
        g_assert_cmpint(ready_at(&settle, &local), ==, START + cases[i].wait);
        g_assert_cmpuint(settle_postponed_traits(&settle, &local, START), ==, cases[i].postponed);
    }
}

static void test_nothing_is_trusted_behind_a_remote_mount(void)
{
    Patience remote = local;
    remote.is_blind = true;
    Settle settle = {0};
    settle_hear(&settle, SIGN_CLOSED, START);
    settle_see(&settle, &(Sight){.age = 900 * S, .writer = WRITER_NONE}, &remote, START);
    g_assert_cmpint(ready_at(&settle, &remote), ==, START + 2 * S);
    g_assert_true(settle_postponed_traits(&settle, &remote, START + 2 * S) & TRAIT_UNPROVEN_END);
}

static void test_a_file_found_later_is_as_old_as_its_ctime(void)
{
    Settle old = {0}, from_the_future = {0};
    settle_see(&old, &(Sight){.age = 20 * S}, &local, START);
    settle_see(&from_the_future, &(Sight){.age = -20 * S}, &local, START);
    g_assert_cmpuint(settle_postponed_traits(&old, &local, START), ==, 0);
    g_assert_cmpint(ready_at(&from_the_future, &local), ==, START);
}

static void test_holds(void)
{
    Patience once = local;
    once.is_once = true;
    static const struct {
        Hold hold;
        WaitReason why;
        int64_t wait, wait_once;
    } cases[] = {
        {HOLD_QUIET, WAIT_QUIET, 15 * S, 15 * S},
        {HOLD_LINGER, WAIT_LINGER, 30 * S, 0},
        {HOLD_GIVE_UP, WAIT_INCOMPLETE, 600 * S, 600 * S},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Settle settle = {0};
        see(&settle, &local, 1, WRITER_NONE, START);
        settle.hold = cases[i].hold;
        Wait wait = settle_wait(&settle, &local, START);
        g_assert_cmpint(wait.until, ==, START + cases[i].wait);
        g_assert_true(wait.why == cases[i].why);
        g_assert_true(wait.is_open_ended == (cases[i].hold == HOLD_GIVE_UP));
        g_assert_cmpint(ready_at(&settle, &once), ==, START + cases[i].wait_once);
    }
}

/* Whatever came before, a hold ends only after its whole time since the last change. */
static void test_every_change_restarts_the_clock(void)
{
    g_autoptr(GRand) chance = g_rand_new_with_seed(1);
    Settle settle = {0};
    uint64_t size = 0;
    int64_t now = START, last_change = START;
    see(&settle, &local, size, WRITER_NONE, now);
    for (int step = 0; step < 10000; step++) {
        now += g_rand_int_range(chance, 0, 20) * S;
        int32_t event = g_rand_int_range(chance, 0, 4);
        if (event == 0) {
            settle_hear(&settle, SIGN_WRITING, now);
        }
        size += event == 1;
        g_assert_true(see(&settle, &local, size, WRITER_NONE, now) == (event == 1));
        if (event <= 1) {
            last_change = now;
            g_assert_true(settle.hold == HOLD_NONE);
        }
        settle.hold = HOLD_LINGER;
        g_assert_cmpint(settle_wait(&settle, &local, now).until, ==, last_change + 30 * S);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/settle/lease", test_a_lease_decides);
    g_test_add_func("/settle/signs", test_signs_decide_without_one);
    g_test_add_func("/settle/remote", test_nothing_is_trusted_behind_a_remote_mount);
    g_test_add_func("/settle/found-later", test_a_file_found_later_is_as_old_as_its_ctime);
    g_test_add_func("/settle/holds", test_holds);
    g_test_add_func("/settle/changes", test_every_change_restarts_the_clock);
    return g_test_run();
}
