/* The life of an Outcome, and of a ClosedOrder. */
#include "watcher/outcome.h"

static void clear_published(void *published)
{
    g_free(((Published *)published)->path);
}

Outcome *outcome_new(const char *source, const char *name)
{
    Outcome *outcome = g_new0(Outcome, 1);
    outcome->source = g_utf8_make_valid(source, -1);
    outcome->name = g_utf8_make_valid(name, -1);
    outcome->outputs = g_array_new(false, false, sizeof(Published));
    g_array_set_clear_func(outcome->outputs, clear_published);
    return outcome;
}

void outcome_free(Outcome *outcome)
{
    g_free(outcome->source);
    g_free(outcome->name);
    g_array_unref(outcome->outputs);
    g_free(outcome->thumbnail);
    g_free(outcome);
}

void outcome_add_output(Outcome *outcome, const char *path, uint32_t width, uint32_t height)
{
    Published published = {g_utf8_make_valid(path, -1), width, height};
    g_array_append_val(outcome->outputs, published);
}

void closed_order_free(ClosedOrder *order)
{
    g_free(order->name);
    g_free(order->sheet);
    g_free(order);
}
