/*
 * Timers for one folder's thread. Every file has one, so they are kept in a tree: GLib's main
 * loop would walk all 50,000 of them on each turn. Times are on the monotonic clock.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define MILLISECOND G_TIME_SPAN_MILLISECOND
#define SECOND G_TIME_SPAN_SECOND

typedef struct Folder Folder;

typedef struct {
    void (*ring)(Folder *folder, void *owner);
    void *owner;
    int64_t due;
    GSequenceIter *place; /* NULL unless it is set */
} Alarm;

void alarm_set(GSequence *alarms, Alarm *alarm, int64_t due);

/* Sets it for after `delay`, unless it is set for sooner. */
void alarm_hasten(GSequence *alarms, Alarm *alarm, int64_t delay);

void alarm_cancel(Alarm *alarm);

/* Rings up to `most` of those that are due, the oldest first. */
void alarms_ring(GSequence *alarms, Folder *folder, unsigned most);

/* Milliseconds until the next, for poll(). */
int alarms_timeout(GSequence *alarms);
