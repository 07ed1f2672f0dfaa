/* Reads the machine's size from the kernel. */
#include "watcher/work/machine.h"

#include <glib.h>
#include <sched.h>
#include <unistd.h>

/* What follows `key` in a file, up to the end of its line; NULL if it is not there. */
static char *read_value(const char *path, const char *key)
{
    g_autofree char *text = NULL;
    const char *found = g_file_get_contents(path, &text, NULL, NULL) ? strstr(text, key) : NULL;
    return found ? g_strndup(found + strlen(key), strcspn(found + strlen(key), "\n")) : NULL;
}

/* The least that this cgroup or one above allows. A value is "max", "N" or "N PER". */
static double cgroup_limit(const char *file)
{
    double least = G_MAXDOUBLE;
    g_autofree char *group = read_value("/proc/self/cgroup", "0::");
    for (char *end = group ? group + strlen(group) : NULL; end; end = strrchr(group, '/')) {
        *end = '\0';
        g_autofree char *path = g_build_filename("/sys/fs/cgroup", group, file, NULL);
        g_autofree char *value = read_value(path, "");
        char *rest = NULL;
        double limit = value != NULL ? g_ascii_strtod(value, &rest) : 0;
        if (limit > 0) {
            least = MIN(least, limit / MAX(g_ascii_strtod(rest, NULL), 1));
        }
    }
    return least;
}

uint32_t machine_cpus(void)
{
    cpu_set_t set;
    double cpus = sched_getaffinity(0, sizeof set, &set) == 0 ? CPU_COUNT(&set) : 1;
    double quota = cgroup_limit("cpu.max") + 0.5;
    return (uint32_t)CLAMP(quota, 1, cpus);
}

uint64_t machine_memory(void)
{
    double ram = (double)sysconf(_SC_PHYS_PAGES) * getpagesize();
    double limit = cgroup_limit("memory.max");
    return (uint64_t)MIN(ram, limit);
}

uint64_t machine_oom_kills(void)
{
    g_autofree char *count = read_value("/proc/vmstat", "\noom_kill ");
    return count != NULL ? g_ascii_strtoull(count, NULL, 10) : 0;
}
