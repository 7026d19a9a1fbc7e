/* Inside the judge: one submission on its way through the stages of judge_cases. */
#ifndef CUGRADE_TRIAL_H
#define CUGRADE_TRIAL_H

#include "course/cases.h"
#include "judge/judge.h"
#include "judge/style.h"

struct trial {
    const struct judging *judging;
    const struct assignment *assignment;
    const struct binaries *binaries;
    const struct judge_options *options;
    struct run_result *result;
    struct session *sessions; /* for each exercise */
    struct fixture *fixtures; /* for each case of the result; open for those that take samples */
    bool alone;               /* on the GPU, in this stage */
    bool *cleared;            /* for each exercise: without its launches it went wrong */

    /* For blame.c. */
    struct list proven_kinds; /* of failure: each has shown both before and after the canary */
    bool canary_failed;       /* beside others on the GPU */
    bool is_second_try;       /* the open cases were deferred, and the canary has passed since */
};

struct session *trial_session(const struct trial *trial, const struct exercise *exercise);
struct fixture *trial_fixture(const struct trial *trial, const struct case_result *outcome);
void trial_restart_all(struct trial *trial);

/* Wanted, and still without a verdict. */
bool case_is_open(const struct case_result *outcome);

/* Whether the case is to be timed in rounds, and not just checked. */
bool trial_takes_samples(const struct trial *trial, const struct testcase *test);

/* The limit for one call of the case, in this stage. */
double trial_limit_ms(const struct trial *trial, const struct testcase *test);

/* Gives the verdict of a runner that does not even start to all of the exercise's open cases. */
void trial_blame_start(struct trial *trial, const struct exercise *exercise,
                       const struct judgement *judgement);

/* blame.c: what is known about one case, from try to try. */
struct tries {
    const struct testcase *test;
    bool is_fresh; /* the try is the first call in its process */
    bool canary_passed, again;
};

/* To be called after each try. Sets again if a failure must show once more, in a fresh
 * runner, before it counts. Fails if the machine is at fault. */
int blame_weigh(struct trial *trial, struct tries *tries, const struct judgement *judgement,
                struct error *err);

/* Whether a neighbour on the GPU could have caused this failure, so that the case stays open. */
bool blame_defers(const struct trial *trial, const struct judgement *judgement);

/* Alone on the GPU: runs the canary and then the cases that stayed open, if there are any. */
int blame_run_deferred(struct trial *trial, struct error *err);

/* Of the failures that the machine could have caused, the case with the most output, or NULL. */
const struct testcase *blame_find_largest(const struct trial *trial);

/* Alone on the GPU, after the last case: fails if there is such a failure and the canary fails. */
int blame_settle(struct trial *trial, struct error *err);

/* untimed.c: every open case that takes no samples. */
int untimed_run(struct trial *trial, struct error *err);

/* checking.c: in the emulator, after everything else. */
int checking_run(struct trial *trial, struct error *err);

/* timed.c: the others, only alone; and one round of one case under timed conditions. */
int timed_run(struct trial *trial, struct error *err);
int timed_run_case(struct trial *trial, struct case_result *outcome, struct fixture *fixture,
                   int round, struct error *err);

/* audit.c. Screening clears most solutions before they are timed, in the same turn as their
 * untimed cases. Concluding needs a turn of its own only if audit_needs_gpu. */
int audit_screen(struct trial *trial, struct error *err);
bool audit_needs_gpu(const struct trial *trial);
int audit_conclude(struct trial *trial, struct error *err);

#endif
