#include "judge/rate.h"

/* Operations for each byte at which a usual card is busy with both. */
enum { USUAL_BALANCE = 20 };

struct rate rate_of(const struct plan *plan, const struct gpu *gpu)
{
    struct rate moving = {"GB/s", plan->moved_bytes / 1e6, peak_of_memory(gpu)};
    struct rate computing = {"GFLOP/s", plan->flops / 1e6,
                             peak_of_arithmetic(gpu, plan->number_bytes)};
    double balance = moving.peak.billions_a_second && computing.peak.billions_a_second
                         ? computing.peak.billions_a_second / moving.peak.billions_a_second
                         : USUAL_BALANCE;
    if (plan->flops > balance * plan->moved_bytes)
        return computing;
    return plan->moved_bytes ? moving : (struct rate){0};
}
