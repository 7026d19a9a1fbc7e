#include "judge/series.h"

#include "judge/style.h"

enum { INPUTS_A_ROUND = 100 };

struct series_plan series_plan_round(struct fixture *fixture, int round, double limit_ms)
{
    return (struct series_plan){
        .call = {fixture, 1 + round * INPUTS_A_ROUND, CONDITION_TIMED, limit_ms},
        .fewest = 1,
        .most = SERIES_MOST_SAMPLES,
    };
}

int series_run(struct session *session, const struct series_plan *plan, struct series *series,
               struct error *err)
{
    return session->runner.judging->machine->style->run_series(session, plan, series, err);
}
