/* The control: the staff solution on one timed case, which the drift monitor runs between a
 * student's rounds to see whether the machine is as fast as usual. */
#ifndef CUGRADE_CONTROL_H
#define CUGRADE_CONTROL_H

#include "judge/run_result.h"
#include "judge/session.h"

struct control_plan {
    const struct testcase *test;
    const char *runner;
    double usual_ms;
    double tolerance; /* 0.1 allows 10% either way */
};

/* Takes a turn alone on the GPU and finds the usual time, just as a drift monitor will measure it.
 */
int control_calibrate(const struct judging *judging, const struct control_plan *plan,
                      double *usual_ms, struct error *err);

struct drift_monitor {
    const struct control_plan *plan;
    struct run_result *result; /* gets each drift; may be NULL */
    struct session session;
    struct fixture fixture;
    double ms, drift; /* its last time, and by what share that is off, beyond the slack */
};

#define SCOPED_DRIFT_MONITOR SCOPED(drift_monitor_close)

/* Needs no turn on the GPU. Without a plan, a monitor always finds the machine steady. */
int drift_monitor_open(struct drift_monitor *monitor, const struct judging *judging,
                       const struct control_plan *plan, struct run_result *result,
                       struct error *err);
void drift_monitor_close(struct drift_monitor *monitor);

/* Times the control once more. Fails if the staff solution does. */
int drift_monitor_measure(struct drift_monitor *monitor, struct error *err);

/* Measures again a few times, with pauses, while the machine is not steady. */
int drift_monitor_wait(struct drift_monitor *monitor, struct error *err);

bool drift_monitor_is_steady(const struct drift_monitor *monitor);

#endif
