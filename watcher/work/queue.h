/*
 * The bounded queue between those who find work and the workers. Each finder has a lane with an
 * equal share of the room, and lanes take turns. An item holds its place from when it is pushed
 * until its finder has collected it again.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct Queue Queue;
typedef struct Lane Lane;

Queue *queue_new(uint32_t capacity);
void queue_free(Queue *queue);

/* Workers numbered from `workers` up are given nothing more. */
void queue_resize(Queue *queue, uint32_t capacity, uint32_t workers);

/* Has every queue_pop() return NULL from now on. */
void queue_close(Queue *queue);

/* Waits for an item. `cores` is 1, and one more for each worker that has nothing to do. */
void *queue_pop(Queue *queue, uint32_t worker, Lane **lane, uint32_t *cores);

/* Hands a popped item back to its finder. */
void queue_finish(Lane *lane, void *item);

/* `bell` is an eventfd, rung whenever there is something to collect. */
Lane *lane_new(Queue *queue, int bell);

/* Only once it holds nothing. */
void lane_free(Lane *lane);

uint32_t lane_room(Lane *lane);
uint32_t lane_held(Lane *lane);
uint32_t lane_running(Lane *lane);

/* Whether less than a batch has finished, and the workers have at least another ahead of them. */
bool lane_is_gathering(Lane *lane, uint32_t batch);

void lane_push(Lane *lane, void *item, bool first);

/* A finished item, or NULL. */
void *lane_collect(Lane *lane);

/* Moves the items that no worker has begun to those that can be collected. */
void lane_recall(Lane *lane);
