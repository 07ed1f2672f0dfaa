/* Lanes served in turn, under one lock. */
#include "watcher/work/queue.h"

#include "watcher/lock.h"

#include <glib.h>
#include <sys/eventfd.h>

struct Queue {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    GQueue lanes; /* the next to be served is first */
    uint32_t capacity, workers, waiting, running;
    bool closed;
};

struct Lane {
    Queue *queue;
    int bell;
    GQueue waiting, finished;
    uint32_t running;
};

Queue *queue_new(uint32_t capacity)
{
    Queue *queue = g_new0(Queue, 1);
    pthread_mutex_init(&queue->lock, NULL);
    pthread_cond_init(&queue->changed, NULL);
    queue->capacity = capacity;
    return queue;
}

void queue_free(Queue *queue)
{
    g_free(queue);
}

void queue_resize(Queue *queue, uint32_t capacity, uint32_t workers)
{
    HOLD(&queue->lock);
    queue->capacity = capacity;
    queue->workers = workers;
    pthread_cond_broadcast(&queue->changed);
}

void queue_close(Queue *queue)
{
    HOLD(&queue->lock);
    queue->closed = true;
    pthread_cond_broadcast(&queue->changed);
}

void *queue_pop(Queue *queue, uint32_t worker, Lane **lane, uint32_t *cores)
{
    HOLD(&queue->lock);
    while (!queue->closed && (queue->waiting == 0 || worker >= queue->workers)) {
        pthread_cond_wait(&queue->changed, &queue->lock);
    }
    if (queue->closed) {
        return NULL;
    }
    do {
        g_queue_push_tail_link(&queue->lanes, g_queue_pop_head_link(&queue->lanes));
        *lane = g_queue_peek_tail(&queue->lanes);
    } while (g_queue_is_empty(&(*lane)->waiting));

    uint32_t wanted = queue->running + queue->waiting;
    *cores = 1 + (queue->workers > wanted ? (queue->workers - wanted) / queue->waiting : 0);
    queue->waiting--;
    queue->running++;
    (*lane)->running++;
    return g_queue_pop_head(&(*lane)->waiting);
}

void queue_finish(Lane *lane, void *item)
{
    HOLD(&lane->queue->lock);
    lane->queue->running--;
    lane->running--;
    g_queue_push_tail(&lane->finished, item);
    eventfd_write(lane->bell, 1);
}

Lane *lane_new(Queue *queue, int bell)
{
    HOLD(&queue->lock);
    Lane *lane = g_new(Lane, 1);
    *lane = (Lane){.queue = queue, .bell = bell};
    g_queue_push_head(&queue->lanes, lane);
    return lane;
}

void lane_free(Lane *lane)
{
    HOLD(&lane->queue->lock);
    g_queue_remove(&lane->queue->lanes, lane);
    g_free(lane);
}

uint32_t lane_held(Lane *lane)
{
    HOLD(&lane->queue->lock);
    return lane->waiting.length + lane->running + lane->finished.length;
}

uint32_t lane_room(Lane *lane)
{
    uint32_t held = lane_held(lane);
    HOLD(&lane->queue->lock);
    uint32_t share = MAX(lane->queue->capacity / lane->queue->lanes.length, 1);
    return share > held ? share - held : 0;
}

uint32_t lane_running(Lane *lane)
{
    HOLD(&lane->queue->lock);
    return lane->running;
}

bool lane_is_gathering(Lane *lane, uint32_t batch)
{
    HOLD(&lane->queue->lock);
    return lane->finished.length < batch && lane->waiting.length >= batch;
}

void lane_push(Lane *lane, void *item, bool first)
{
    HOLD(&lane->queue->lock);
    (first ? g_queue_push_head : g_queue_push_tail)(&lane->waiting, item);
    lane->queue->waiting++;
    pthread_cond_broadcast(&lane->queue->changed);
}

void *lane_collect(Lane *lane)
{
    HOLD(&lane->queue->lock);
    void *item = g_queue_pop_head(&lane->finished);
    /* Whoever collects only a batch is called back for the rest. */
    if (!g_queue_is_empty(&lane->finished)) {
        eventfd_write(lane->bell, 1);
    }
    return item;
}

void lane_recall(Lane *lane)
{
    HOLD(&lane->queue->lock);
    while (!g_queue_is_empty(&lane->waiting)) {
        g_queue_push_tail_link(&lane->finished, g_queue_pop_head_link(&lane->waiting));
        lane->queue->waiting--;
        eventfd_write(lane->bell, 1);
    }
}
