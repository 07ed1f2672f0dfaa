/* The queue, and the admission of large jobs. */
#include "watcher/lock.h"
#include "watcher/work/admission.h"
#include "watcher/work/queue.h"

#include <poll.h>
#include <stdatomic.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum { WORKERS = 4, ITEMS = 5000, BUDGET = 100 };

static int pop(Queue *queue, uint32_t *cores)
{
    Lane *lane;
    void *item = queue_pop(queue, 0, &lane, cores);
    queue_finish(lane, item);
    return GPOINTER_TO_INT(item);
}

static void drain(Lane *lane)
{
    lane_recall(lane);
    while (lane_collect(lane) != NULL) {
    }
    g_assert_cmpuint(lane_held(lane), ==, 0);
    lane_free(lane);
}

static void test_lanes_share_the_room_and_take_turns(void)
{
    Queue *queue = queue_new(10);
    queue_resize(queue, 10, 2);
    int bell = eventfd(0, EFD_NONBLOCK);
    Lane *busy = lane_new(queue, bell), *calm = lane_new(queue, bell);
    for (int item = 1; lane_room(busy) > 0; item++) {
        lane_push(busy, GINT_TO_POINTER(item), item == 5);
    }
    g_assert_cmpuint(lane_held(busy), ==, 5);
    uint32_t cores;
    g_assert_cmpint(pop(queue, &cores), ==, 5);
    g_assert_cmpuint(cores, ==, 1);
    g_assert_cmpuint(lane_room(busy), ==, 0);
    lane_push(calm, GINT_TO_POINTER(100), false);
    g_assert_cmpint(pop(queue, &cores), ==, 100);
    g_assert_cmpint(pop(queue, &cores), ==, 1);
    drain(busy);

    lane_push(calm, GINT_TO_POINTER(101), false);
    g_assert_cmpint(pop(queue, &cores), ==, 101);
    g_assert_cmpuint(cores, ==, 2);
    drain(calm);
    queue_free(queue);
    close(bell);
}

static void test_a_lane_gathers_only_while_the_workers_have_plenty(void)
{
    Queue *queue = queue_new(10);
    queue_resize(queue, 10, 1);
    int bell = eventfd(0, EFD_NONBLOCK);
    Lane *lane = lane_new(queue, bell);
    for (int item = 1; item <= 4; item++) {
        lane_push(lane, GINT_TO_POINTER(item), false);
        g_assert_true(lane_is_gathering(lane, 2) == (item >= 2));
    }
    uint32_t cores;
    pop(queue, &cores);
    g_assert_true(lane_is_gathering(lane, 2));
    pop(queue, &cores);
    g_assert_false(lane_is_gathering(lane, 2));
    drain(lane);
    queue_free(queue);
    close(bell);
}

typedef struct {
    Queue *queue;
    Admission *admission;
    atomic_uint next_worker;
    atomic_uint_fast64_t in_use;
} Shared;

static void *work(void *data)
{
    Shared *shared = data;
    uint32_t number = shared->next_worker++, cores;
    Lane *lane;
    for (int *visits; (visits = queue_pop(shared->queue, number, &lane, &cores));) {
        /* Some could never fit, and so go alone. */
        uint64_t held = 0, wanted = 1 + (uintptr_t)visits % (BUDGET + BUDGET / 4);
        admission_raise(shared->admission, &held, wanted);
        g_assert_cmpuint(atomic_fetch_add(&shared->in_use, held) + held, <=, BUDGET);
        ++*visits;
        shared->in_use -= held;
        admission_release(shared->admission, &held);
        queue_finish(lane, visits);
    }
    return NULL;
}

static void test_each_item_is_served_once_within_the_budget(void)
{
    Shared shared = {.queue = queue_new(8), .admission = admission_new(BUDGET)};
    pthread_t threads[WORKERS];
    for (size_t i = 0; i < WORKERS; i++) {
        threads[i] = thread_start(work, &shared);
    }
    int bell = eventfd(0, EFD_NONBLOCK);
    Lane *lane = lane_new(shared.queue, bell);
    static int visits[ITEMS];
    for (int pushed = 0, collected = 0; collected < ITEMS;) {
        queue_resize(shared.queue, 8, 1 + (uint32_t)pushed / 100 % WORKERS);
        while (pushed < ITEMS && lane_room(lane) > 0) {
            lane_push(lane, &visits[pushed++], false);
        }
        g_assert_cmpint(pushed - collected, <=, 8);
        poll(&(struct pollfd){bell, POLLIN, 0}, 1, -1);
        eventfd_read(bell, &(eventfd_t){0});
        for (int *item; (item = lane_collect(lane)); collected++) {
            g_assert_cmpint(*item, ==, 1);
        }
    }
    queue_close(shared.queue);
    for (size_t i = 0; i < WORKERS; i++) {
        pthread_join(threads[i], NULL);
    }
    drain(lane);
    queue_free(shared.queue);
    admission_free(shared.admission);
    close(bell);
}

static void *grow(void *admission)
{
    for (int round = 0; round < 1000; round++) {
        uint64_t held = 0;
        admission_raise(admission, &held, BUDGET / WORKERS);
        admission_raise(admission, &held, BUDGET);
        g_assert_cmpuint(held, ==, BUDGET);
        admission_release(admission, &held);
    }
    return NULL;
}

static void test_jobs_that_all_grow_never_wait_for_each_other(void)
{
    Admission *admission = admission_new(BUDGET);
    pthread_t threads[WORKERS];
    for (size_t i = 0; i < WORKERS; i++) {
        threads[i] = thread_start(grow, admission);
    }
    for (size_t i = 0; i < WORKERS; i++) {
        pthread_join(threads[i], NULL);
    }
    admission_free(admission);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/queue/turns", test_lanes_share_the_room_and_take_turns);
    g_test_add_func("/queue/gathering", test_a_lane_gathers_only_while_the_workers_have_plenty);
    g_test_add_func("/queue/threads", test_each_item_is_served_once_within_the_budget);
    g_test_add_func("/queue/growing", test_jobs_that_all_grow_never_wait_for_each_other);
    return g_test_run();
}
