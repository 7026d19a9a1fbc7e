#include "judge/series.h"

#include <stdio.h>
#include <string.h>

#include "judge/style.h"

struct series_plan series_plan_round(struct fixture *fixture, int round, double limit_ms)
{
    return (struct series_plan){
        .call = {fixture, 1 + round * SERIES_MOST_INPUTS, CONDITION_TIMED, .limit_ms = limit_ms},
        .later_limit_ms = limit_ms,
        .fewest = 1,
        .most = SERIES_MOST_SAMPLES,
    };
}

int series_run(struct session *session, const struct series_plan *plan, struct series *series,
               struct error *err)
{
    series->inputs_passed_over = 0;
    return session->runner.judging->machine->style->run_series(session, plan, series, err);
}

void series_name_call(struct series *series, int number)
{
    struct judgement *judgement = &series->judgement;
    size_t used = strlen(judgement->detail);
    snprintf(judgement->detail + used, sizeof judgement->detail - used,
             " (on call %d, each with a new input)", number);
}
