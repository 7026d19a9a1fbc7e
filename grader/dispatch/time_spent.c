#include "dispatch/time_spent.h"

#include <stdio.h>

#include "base/clock.h"

void time_spent_print(const struct time_spent *spent)
{
    const double *stage_ms = spent->stage_ms;
    double all_ms = clock_ms() - spent->start_ms;
    double run_ms = stage_ms[STAGE_STAFF] + stage_ms[STAGE_JUDGING] + stage_ms[STAGE_TIMING];
    if (!run_ms)
        return;
    printf("This took %.0f s: ", all_ms / 1000);
    if (stage_ms[STAGE_STAFF])
        printf("%.0f s for the staff solution, ", stage_ms[STAGE_STAFF] / 1000);
    printf("%.0f s for judging", stage_ms[STAGE_JUDGING] / 1000);
    if (spent->timing_ms + spent->failures_ms >= 1000)
        printf(" (alone on the GPU, %.0f s of timing and %.0f s of time-outs and other failures)",
               spent->timing_ms / 1000, spent->failures_ms / 1000);
    if (stage_ms[STAGE_TIMING])
        printf(", %.0f s for further rounds", stage_ms[STAGE_TIMING] / 1000);
    printf(" and %.0f s for intake, scores and reports.\n", (all_ms - run_ms) / 1000);
}
