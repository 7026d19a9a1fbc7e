/* A case's data, in the grader's own memory: its inputs, and the means to check an output.
 *
 * A case has an endless sequence of inputs, the same for every student. Number 0 is its base. */
#ifndef CUGRADE_FIXTURE_H
#define CUGRADE_FIXTURE_H

#include "judge/judging.h"

struct fixture {
    const struct judging *judging;
    const struct testcase *test;
    void *shape;             /* the case's, made the student's own and perhaps shrunk */
    struct instance base;    /* only for a problem that can vary it */
    struct instance current; /* the truth about the input that was last written */
};

#define SCOPED_FIXTURE SCOPED(fixture_close)

/* Does whatever is costly and needed only once, so call it before taking a turn on the GPU. */
int fixture_open(struct fixture *fixture, const struct judging *judging,
                 const struct testcase *test, struct error *err);

/* Makes the inputs that follow smaller, as the problem's `shrink` says, and returns their work. */
double fixture_shrink(struct fixture *fixture, int step, double share);

/* Writes input `number` into the buffers. */
int fixture_write(struct fixture *fixture, uint32_t number, void *const inputs[],
                  struct error *err);

/* The same, for a number above 0 and buffers that no runner can reach. They must be those of
 * fixture->current, unless the problem can vary. */
void fixture_derive(struct fixture *fixture, uint32_t number, void *const inputs[]);

/* Judges outputs against the input that was last written. `why` holds PROBLEM_WHY_BYTES. */
bool fixture_check(const struct fixture *fixture, const void *const outputs[], char *why);

/* The problem's remark on them, safe to print, or "". `text` holds PROBLEM_REMARK_BYTES. */
void fixture_remark(const struct fixture *fixture, const void *const outputs[], char *text);

void fixture_close(struct fixture *fixture);

/* Makes a shape of the exercise the student's own, if its cases differ by student, and then says
 * how in `text`, which holds PROBLEM_WHY_BYTES. */
void fixture_personalise(const struct exercise *exercise, const char *student, void *shape,
                         char *text);

/* Room for one call in the grader's own memory, for when it is not made in a runner's. */
struct buffers {
    const struct plan *plan;
    void *inputs[PROBLEM_MAX_BUFFERS], *outputs[PROBLEM_MAX_BUFFERS];
};

#define SCOPED_BUFFERS SCOPED(buffers_close)

int buffers_open(struct buffers *buffers, const struct plan *plan, struct error *err);
void buffers_close(struct buffers *buffers);

#endif
