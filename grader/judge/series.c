#include "judge/series.h"

#include <stdio.h>
#include <string.h>

enum { INPUTS_A_ROUND = 100 };

struct series_plan series_plan_round(struct fixture *fixture, int round, double limit_ms)
{
    /* A slow call is a steady one: what disturbs a call does so by microseconds. */
    return (struct series_plan){
        .call = {fixture, 1 + round * INPUTS_A_ROUND, CONDITION_TIMED, limit_ms},
        .fewest = 1,
        .most = 9,
        .enough_ms = 30,
    };
}

int series_run(struct session *session, const struct series_plan *plan, struct series *series,
               struct error *err)
{
    struct call call = plan->call;
    struct judgement *judgement = &series->judgement;
    series->count = 0;
    if (session_call(session, &call, judgement, err))
        return -1;
    double spent_ms = 0;
    while (judgement->verdict == VERDICT_PASSED && series->count < plan->most &&
           (series->count < plan->fewest || spent_ms < plan->enough_ms)) {
        call.input++;
        if (session_call(session, &call, judgement, err))
            return -1;
        spent_ms += series->ms[series->count++] = judgement->ms;
    }
    size_t used = strlen(judgement->detail);
    if (verdict_is_failure(judgement->verdict) && series->count)
        snprintf(judgement->detail + used, sizeof judgement->detail - used,
                 " (on call %d, each with a new input)", series->count + 1);
    return 0;
}
