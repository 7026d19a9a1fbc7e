/* A case's data, in the grader's own memory: its inputs, and the means to check an output.
 *
 * A case has an endless sequence of inputs, the same for every student. Number 0 is its base. */
#ifndef CUGRADE_FIXTURE_H
#define CUGRADE_FIXTURE_H

#include "judge/station.h"

struct fixture {
    const struct station *station;
    const struct testcase *test;
    struct instance base;    /* only for a problem that can vary it */
    struct instance current; /* the truth about the input that was last written */
};

#define SCOPED_FIXTURE SCOPED(fixture_close)

/* Does whatever is costly and needed only once, so call it before taking a turn on the GPU. */
int fixture_open(struct fixture *fixture, const struct station *station,
                 const struct testcase *test, struct error *err);

/* Writes input `number` into the buffers. */
int fixture_write(struct fixture *fixture, uint32_t number, void *const inputs[],
                  struct error *err);

/* Judges outputs against the input that was last written. `why` holds PROBLEM_WHY_BYTES. */
bool fixture_check(const struct fixture *fixture, const void *const outputs[], char *why);

void fixture_close(struct fixture *fixture);

#endif
