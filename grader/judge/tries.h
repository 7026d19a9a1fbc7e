/* Inside the judge: the tries of one case, until they amount to a verdict.
 *
 * Most cases pass their first. After a failure, each of three files asks its own question:
 *
 *   time_limit.c     is the call too slow, or was it only held up?
 *   wrong_answer.c   is it this case's own fault, or an earlier case's?
 *   blame.c          is it the student's fault, or the machine's? */
#ifndef CUGRADE_TRIES_H
#define CUGRADE_TRIES_H

#include "judge/trial.h"

struct tries {
    struct trial *trial;
    struct case_result *outcome;
    struct exercise_trial *exercise;
    struct series_plan plan; /* without CONDITION_TIMED at the outset, a try is a single call */
    bool is_series;

    /* Of the latest try. */
    struct series series;
    bool was_fresh; /* it was the first in its process */

    bool is_settled; /* the latest try has the last word */
};

/* Fills *series, and may set outcome->unranked. The verdict is VERDICT_NONE if the case must wait
 * until the GPU is free. The plan's limits are set here. */
int tries_decide(struct trial *trial, struct case_result *outcome, const struct series_plan *plan,
                 struct series *series, struct error *err);

/* The rest is for those three files. */

/* One try, in the runner as it is. */
int tries_run(struct tries *tries, struct error *err);

/* One try in a new process, with at least as many calls as the latest. */
int tries_run_afresh(struct tries *tries, struct error *err);

/* Leaves the case open, for a turn alone. */
void tries_defer(struct tries *tries);

/* Whether the latest gave wrong values, which no fault of the machine does. */
bool tries_ended_wrong(const struct tries *tries);

/* The first try, and as many more as it takes to say whether the call is within its limit. */
int time_limit_try(struct tries *tries, struct error *err);

/* After wrong values. */
int wrong_answer_weigh(struct tries *tries, struct error *err);

/* Instead, where only a rank is at stake: whether earlier cases caused it. */
int wrong_answer_excuse(struct tries *tries, bool *is_excused, struct error *err);

/* After any other failure. Fails if the machine is at fault. */
int blame_weigh(struct tries *tries, struct error *err);

/* After a failure under CONDITION_TIMED: if the case passes without that, it does so unranked. */
int wrong_answer_try_ordinary(struct tries *tries, struct error *err);

/* Ends this submission's runners and runs the canary. */
int blame_run_canary(struct trial *trial, const struct testcase *like, struct error *err);

#endif
