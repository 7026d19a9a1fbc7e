/* Inside the judge: calls of one case in a row, each on a new input and each checked. */
#ifndef CUGRADE_SERIES_H
#define CUGRADE_SERIES_H

#include "judge/session.h"

enum { SERIES_MOST_SAMPLES = 15 };

/* The next round's begin after these, so that no answer can be kept for it. */
enum { SERIES_MOST_INPUTS = 100 };

struct series_plan {
    struct call call;      /* the first; the others take the inputs that follow its own */
    double later_limit_ms; /* for those others */

    /* Samples, after one call that warms up. Between these bounds, the longer a call and its input
     * take, the fewer there are. */
    int fewest, most;

    bool is_trusted; /* the staff solution, whose calls may share an input and a check */
};

struct series {
    struct judgement judgement; /* of the call that failed, or else of the last */
    double ms[SERIES_MOST_SAMPLES];
    int count;

    /* If it took batches: single calls, one more than count, must start this many inputs further on
     * to end with the one that failed. */
    int inputs_passed_over;
};

/* The usual plan for a timed case's round. */
struct series_plan series_plan_round(struct fixture *fixture, int round, double limit_ms);

int series_run(struct session *session, const struct series_plan *plan, struct series *series,
               struct error *err);

/* Adds to the detail of a failure which call it was, counting from 1. */
void series_name_call(struct series *series, int number);

#endif
