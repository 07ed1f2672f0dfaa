/* Shares the machine's memory among jobs, so that large ones wait for each other. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct Admission Admission;

Admission *admission_new(uint64_t budget);
void admission_free(Admission *admission);

/*
 * Waits until a job's share, `held`, can be raised to `wanted`. One that could never fit goes
 * when it is the only job able to run. A job that holds nothing yet lets waiting jobs go first.
 */
void admission_raise(Admission *admission, uint64_t *held, uint64_t wanted);

void admission_release(Admission *admission, uint64_t *held);
