/* The control: the staff solution on one timed case, run between a student's rounds as a witness
 * that the machine is as fast as usual. */
#ifndef CUGRADE_CONTROL_H
#define CUGRADE_CONTROL_H

#include "judge/result.h"
#include "judge/session.h"

struct control_plan {
    const struct testcase *test;
    const char *runner;
    double usual_ms;
    double tolerance; /* 0.1 allows 10% either way */
};

/* Takes a turn alone on the GPU and finds the usual time, just as a witness will measure it. */
int control_calibrate(const struct station *station, const struct control_plan *plan,
                      double *usual_ms, struct error *err);

struct witness {
    const struct control_plan *plan;
    struct result *result; /* gets each drift; may be NULL */
    struct session session;
    struct fixture fixture;
    double ms, drift; /* its last time, and that over the usual time, less 1 */
};

#define SCOPED_WITNESS SCOPED(witness_close)

/* Also takes a first look. Without a plan, a witness always finds the machine steady. */
int witness_open(struct witness *witness, const struct station *station,
                 const struct control_plan *plan, struct result *result, struct error *err);
void witness_close(struct witness *witness);

/* Times the control once more. Fails if the staff solution does. */
int witness_look(struct witness *witness, struct error *err);

/* Looks again a few times, with pauses, while the machine is not steady. */
int witness_wait(struct witness *witness, struct error *err);

bool witness_is_steady(const struct witness *witness);

#endif
