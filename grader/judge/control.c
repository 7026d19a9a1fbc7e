#include "judge/control.h"

#include <math.h>
#include <unistd.h>

#include "judge/series.h"
#include "score/rank.h"

enum { LOOKS_WHILE_WAITING = 3, PAUSE_US = 200000 };

int witness_open(struct witness *witness, struct trial *trial, struct error *err)
{
    *witness = (struct witness){.trial = trial};
    const struct control_plan *plan = trial->options->control;
    if (!plan)
        return 0;
    if (fixture_open(&witness->fixture, trial->station, plan->test, err) ||
        session_open(&witness->session, trial->station, plan->test->exercise, plan->runner, NULL,
                     err))
        return -1;
    witness->session.on_timing_cores = true;
    return witness_look(witness, err);
}

void witness_close(struct witness *witness)
{
    session_close(&witness->session);
    fixture_close(&witness->fixture);
}

int witness_look(struct witness *witness, struct error *err)
{
    struct trial *trial = witness->trial;
    const struct control_plan *control = trial->options->control;
    if (!control)
        return 0;
    struct series series;
    struct series_plan plan =
        series_plan_round(&witness->fixture, 0, trial_limit_ms(trial, control->test));
    if (series_run(&witness->session, &plan, &series, err))
        return -1;
    if (series.judgement.verdict != VERDICT_PASSED)
        return error_set(err, "the staff solution failed as the control (%s): %s",
                         verdict_name(series.judgement.verdict), series.judgement.detail);
    witness->drift = median_of(series.ms, series.count) / control->usual_ms - 1;
    *ARRAY_ADD(trial->result->drifts, trial->result->drift_count) = witness->drift;
    return 0;
}

int witness_wait(struct witness *witness, struct error *err)
{
    for (int i = 0; i < LOOKS_WHILE_WAITING && !witness_is_steady(witness); i++) {
        /* The first suspect is the control's own process. */
        if (i == 0)
            session_restart(&witness->session);
        else
            usleep(PAUSE_US);
        if (witness_look(witness, err))
            return -1;
    }
    return 0;
}

bool witness_is_steady(const struct witness *witness)
{
    const struct control_plan *control = witness->trial->options->control;
    return !control || fabs(witness->drift) <= control->tolerance;
}
