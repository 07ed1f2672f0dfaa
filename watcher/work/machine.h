/* How much of the machine this process may use. */
#pragma once

#include <stdint.h>

/* By its CPU affinity and its cgroup's quota. */
uint32_t machine_cpus(void);

/* By the RAM and its cgroup's limit. */
uint64_t machine_memory(void);

/* How many processes the kernel has killed for want of memory. */
uint64_t machine_oom_kills(void);
