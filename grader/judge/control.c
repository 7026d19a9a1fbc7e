#include "judge/control.h"

#include <math.h>
#include <unistd.h>

#include "judge/series.h"

enum { SAMPLES_A_LOOK = 4, LOOKS_WHILE_WAITING = 3, PAUSE_US = 100000 };
enum { CALIBRATION_PROCESSES = 4, CALIBRATION_LOOKS = 3 };

int witness_open(struct witness *witness, const struct station *station,
                 const struct control_plan *plan, struct result *result, struct error *err)
{
    *witness = (struct witness){.plan = plan, .result = result};
    if (!plan)
        return 0;
    /* Memory for its one case is quicker to pin than memory for any. */
    struct exercise only = {.cases = (struct testcase *)plan->test, .case_count = 1};
    if (fixture_open(&witness->fixture, station, plan->test, err) ||
        session_open(&witness->session, station, &only, plan->runner, NULL, err))
        return -1;
    witness->session.runner.on_timing_cores = witness->session.runner.light = true;
    return witness_look(witness, err);
}

void witness_close(struct witness *witness)
{
    session_close(&witness->session);
    fixture_close(&witness->fixture);
}

int witness_look(struct witness *witness, struct error *err)
{
    if (!witness->plan)
        return 0;
    const struct limits *limits = &witness->fixture.station->assignment->limits;
    struct series_plan plan = series_plan_round(&witness->fixture, 0, 1000 * limits->call_s);
    plan.fewest = plan.most = SAMPLES_A_LOOK;
    struct series series;
    if (series_run(&witness->session, &plan, &series, err))
        return -1;
    if (series.judgement.verdict != VERDICT_PASSED)
        return error_set(err, "the staff solution failed as the control (%s): %s",
                         verdict_name(series.judgement.verdict), series.judgement.detail);
    /* A machine that has slowed down slows its best call too, and a hiccup does not. */
    witness->ms = timing_from_rounds(series.ms, series.count).low_ms;
    if (!witness->result)
        return 0;
    witness->drift = witness->ms / witness->plan->usual_ms - 1;
    *ARRAY_ADD(witness->result->drifts, witness->result->drift_count) = witness->drift;
    return 0;
}

int witness_wait(struct witness *witness, struct error *err)
{
    for (int i = 0; i < LOOKS_WHILE_WAITING && !witness_is_steady(witness); i++) {
        /* Before the last look, suspect the control's own process. */
        if (i + 1 == LOOKS_WHILE_WAITING)
            session_restart(&witness->session);
        usleep(i * PAUSE_US);
        if (witness_look(witness, err))
            return -1;
    }
    return 0;
}

bool witness_is_steady(const struct witness *witness)
{
    return !witness->plan || fabs(witness->drift) <= witness->plan->tolerance;
}

static int look_often(const struct station *station, const struct control_plan *plan, double *times,
                      struct error *err)
{
    SCOPED_WITNESS struct witness witness = {0};
    if (witness_open(&witness, station, plan, NULL, err))
        return -1;
    for (int i = 0; i < CALIBRATION_PROCESSES * CALIBRATION_LOOKS; i++) {
        if (i && i % CALIBRATION_LOOKS == 0)
            session_restart(&witness.session);
        if (i && witness_look(&witness, err))
            return -1;
        times[i] = witness.ms;
    }
    return 0;
}

int control_calibrate(const struct station *station, const struct control_plan *plan,
                      double *usual_ms, struct error *err)
{
    double times[CALIBRATION_PROCESSES * CALIBRATION_LOOKS];
    SCOPED_TURN struct turn turn = {0};
    if (turn_take(&turn, station->gpu, true, err))
        return -1;
    cores_move_to(&station->cores.timing);
    int status = look_often(station, plan, times, err);
    cores_move_to(&station->cores.others);
    if (status == 0)
        *usual_ms = median_of(times, COUNT(times));
    return status;
}
