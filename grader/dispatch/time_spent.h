/* Where a grading's time went. */
#ifndef CUGRADE_TIME_SPENT_H
#define CUGRADE_TIME_SPENT_H

#include "dispatch/executor.h"

struct time_spent {
    double start_ms; /* of the command */
    double stage_ms[STAGE_TIMING + 1];
    double timing_ms, failures_ms; /* of the judging stage: alone on a GPU, summed over the GPUs */
};

/* Says it in one line, unless nothing was run. */
void time_spent_print(const struct time_spent *spent);

#endif
