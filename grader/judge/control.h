/* Inside the judge: times the staff solution between a student's rounds. */
#ifndef CUGRADE_CONTROL_H
#define CUGRADE_CONTROL_H

#include "judge/trial.h"

struct witness {
    struct trial *trial;
    struct session session;
    struct fixture fixture;
    double drift; /* its last time over its usual time, less 1 */
};

#define SCOPED_WITNESS SCOPED(witness_close)

/* Without a control in the trial's options, a witness always finds the machine steady. */
int witness_open(struct witness *witness, struct trial *trial, struct error *err);
void witness_close(struct witness *witness);

/* Times the control once more. Fails if the staff solution does. */
int witness_look(struct witness *witness, struct error *err);

/* Looks again a few times, with pauses, while the machine is not steady. */
int witness_wait(struct witness *witness, struct error *err);

bool witness_is_steady(const struct witness *witness);

#endif
