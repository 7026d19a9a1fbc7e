#include "judge/series.h"

#include <stdio.h>
#include <string.h>

#include "base/clock.h"
#include "judge/batch.h"

enum { INPUTS_A_ROUND = 100, ENOUGH_MS = 30 };

/* One sample of such a call will do: what disturbs a single call does so by microseconds. */
enum { LONG_CALL_MS = 15 };

/* Each call of a whole program starts CUDA anew, which takes far longer than the call. */
enum { MOST_PROGRAM_SAMPLES = 2 };

struct series_plan series_plan_round(struct fixture *fixture, int round, double limit_ms)
{
    return (struct series_plan){
        .call = {fixture, 1 + round * INPUTS_A_ROUND, CONDITION_TIMED, limit_ms},
        .fewest = 1,
        .most = SERIES_MOST_SAMPLES,
    };
}

static bool wants_more(const struct series_plan *plan, const struct series *series, double spent_ms)
{
    if (series->judgement.verdict != VERDICT_PASSED || series->count >= plan->most)
        return false;
    if (series->count < plan->fewest)
        return true;
    return series->judgement.ms < LONG_CALL_MS && (series->count < 3 || spent_ms < ENOUGH_MS);
}

/* With a process for each call there is nothing to warm up. */
static int run_program(struct session *session, const struct series_plan *plan,
                       struct series *series, struct error *err)
{
    struct call call = plan->call;
    series->count = 0;
    do {
        if (session_call(session, &call, &series->judgement, err))
            return -1;
        call.input++;
        series->ms[series->count++] = series->judgement.ms;
    } while (series->judgement.verdict == VERDICT_PASSED && series->count < plan->most &&
             series->count < MOST_PROGRAM_SAMPLES);
    return 0;
}

int series_run(struct session *session, const struct series_plan *plan, struct series *series,
               struct error *err)
{
    if (plan->call.fixture->station->assignment->program.name)
        return run_program(session, plan, series, err);
    if (plan->call.fixture->test->plan.steps)
        return batch_run(session, plan, series, err);
    struct call call = plan->call;
    struct judgement *judgement = &series->judgement;
    series->count = 0;
    if (session_call(session, &call, judgement, err))
        return -1;
    for (double start_ms = clock_ms(); wants_more(plan, series, clock_ms() - start_ms);) {
        call.input++;
        if (session_call(session, &call, judgement, err))
            return -1;
        series->ms[series->count++] = judgement->ms;
    }
    size_t used = strlen(judgement->detail);
    if (verdict_is_failure(judgement->verdict) && series->count)
        snprintf(judgement->detail + used, sizeof judgement->detail - used,
                 " (on call %d, each with a new input)", series->count + 1);
    return 0;
}
