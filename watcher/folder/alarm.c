/* Alarms in a sorted sequence. */
#include "watcher/folder/alarm.h"

static int by_due(const void *left, const void *right, G_GNUC_UNUSED void *context)
{
    const Alarm *a = left, *b = right;
    return (a->due > b->due) - (a->due < b->due);
}

void alarm_set(GSequence *alarms, Alarm *alarm, int64_t due)
{
    alarm_cancel(alarm);
    alarm->due = due;
    alarm->place = g_sequence_insert_sorted(alarms, alarm, by_due, NULL);
}

void alarm_hasten(GSequence *alarms, Alarm *alarm, int64_t delay)
{
    int64_t due = g_get_monotonic_time() + delay;
    if (alarm->place == NULL || alarm->due > due) {
        alarm_set(alarms, alarm, due);
    }
}

void alarm_cancel(Alarm *alarm)
{
    g_clear_pointer(&alarm->place, g_sequence_remove);
}

static Alarm *first(GSequence *alarms)
{
    return g_sequence_is_empty(alarms) ? NULL : g_sequence_get(g_sequence_get_begin_iter(alarms));
}

void alarms_ring(GSequence *alarms, Folder *folder, unsigned most)
{
    for (Alarm *alarm;
         most-- > 0 && (alarm = first(alarms)) && alarm->due <= g_get_monotonic_time();) {
        alarm_cancel(alarm);
        alarm->ring(folder, alarm->owner);
    }
}

int alarms_timeout(GSequence *alarms)
{
    const Alarm *next = first(alarms);
    if (next == NULL) {
        return -1;
    }
    int64_t wait = next->due - g_get_monotonic_time();
    return (int)CLAMP((wait + MILLISECOND - 1) / MILLISECOND, 0, INT_MAX);
}
