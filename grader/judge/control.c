#include "judge/control.h"

#include <math.h>
#include <unistd.h>

#include "judge/style.h"

enum { SAMPLES_A_MEASUREMENT = 4, TRIES_WHILE_WAITING = 3, PAUSE_US = 100000 };
enum { CALIBRATION_PROCESSES = 4, MEASUREMENTS_A_PROCESS = 3 };

int drift_monitor_open(struct drift_monitor *monitor, const struct judging *judging,
                       const struct control_plan *plan, struct run_result *result,
                       struct error *err)
{
    *monitor = (struct drift_monitor){.plan = plan, .result = result};
    if (!plan)
        return 0;
    if (fixture_open(&monitor->fixture, judging, plan->test, err) ||
        session_open(&monitor->session, judging, runner_bytes_for(plan->test), plan->runner, NULL,
                     err))
        return -1;
    runner_wipe_memory(&monitor->session.runner);
    monitor->session.runner.on_timing_cores = monitor->session.runner.light = true;
    return 0;
}

void drift_monitor_close(struct drift_monitor *monitor)
{
    session_close(&monitor->session);
    fixture_close(&monitor->fixture);
}

int drift_monitor_measure(struct drift_monitor *monitor, struct error *err)
{
    if (!monitor->plan)
        return 0;
    const struct limits *limits = &monitor->fixture.judging->machine->assignment->limits;
    struct series_plan plan = series_plan_round(&monitor->fixture, 0, 1000 * limits->call_s);
    plan.fewest = plan.most = SAMPLES_A_MEASUREMENT;
    plan.is_trusted = true;
    struct series series;
    if (series_run(&monitor->session, &plan, &series, err))
        return -1;
    /* Even stopped, its process would keep the student's off such a card. */
    const struct gpu *gpu = monitor->fixture.judging->slot->gpu;
    if (gpu && gpu->exclusive)
        session_restart(&monitor->session);
    if (series.judgement.verdict != VERDICT_PASSED)
        return error_set(err, "the staff solution failed as the control (%s): %s",
                         verdict_name(series.judgement.verdict), series.judgement.detail);
    /* A machine that has slowed down slows its best call too, and a hiccup does not. */
    monitor->ms = timing_from_rounds(series.ms, series.count).low_ms;
    if (!monitor->result)
        return 0;
    double off_ms = monitor->ms - monitor->plan->usual_ms;
    double slack_ms = monitor->fixture.judging->machine->style->control_slack_ms;
    monitor->drift = copysign(fmax(0, fabs(off_ms) - slack_ms), off_ms) / monitor->plan->usual_ms;
    *ARRAY_ADD(monitor->result->drifts, monitor->result->drift_count) = monitor->drift;
    return 0;
}

int drift_monitor_wait(struct drift_monitor *monitor, struct error *err)
{
    for (int i = 0; i < TRIES_WHILE_WAITING && !drift_monitor_is_steady(monitor); i++) {
        /* The control's own process may be what is slow, so the last try gets a new one. */
        if (i + 1 == TRIES_WHILE_WAITING)
            session_restart(&monitor->session);
        usleep(i * PAUSE_US);
        if (drift_monitor_measure(monitor, err))
            return -1;
    }
    return 0;
}

bool drift_monitor_is_steady(const struct drift_monitor *monitor)
{
    return !monitor->plan || fabs(monitor->drift) <= monitor->plan->tolerance;
}

/* Each student's turn has its own monitor, with other memory. */
static int measure_often(const struct judging *judging, const struct control_plan *plan,
                         double *times, struct error *err)
{
    for (int i = 0; i < CALIBRATION_PROCESSES; i++) {
        SCOPED_DRIFT_MONITOR struct drift_monitor monitor = {0};
        if (drift_monitor_open(&monitor, judging, plan, NULL, err))
            return -1;
        for (int j = 0; j < MEASUREMENTS_A_PROCESS; j++) {
            if (drift_monitor_measure(&monitor, err))
                return -1;
            *times++ = monitor.ms;
        }
    }
    return 0;
}

int control_calibrate(const struct judging *judging, const struct control_plan *plan,
                      double *usual_ms, struct error *err)
{
    double times[CALIBRATION_PROCESSES * MEASUREMENTS_A_PROCESS];
    SCOPED_TURN struct turn turn = {0};
    if (turn_take(&turn, judging->slot->gpu, true, err))
        return -1;
    cores_move_to(&judging->slot->cores.timing);
    int status = measure_often(judging, plan, times, err);
    context_close(judging->slot->context);
    cores_move_to(&judging->slot->cores.others);
    if (status == 0)
        *usual_ms = median_of(times, COUNT(times));
    return status;
}
