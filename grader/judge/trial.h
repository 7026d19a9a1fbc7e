/* Inside the judge: one submission on its way through the stages of judge_cases. */
#ifndef CUGRADE_TRIAL_H
#define CUGRADE_TRIAL_H

#include "course/cases.h"
#include "judge/analysis.h"
#include "judge/judge.h"
#include "judge/style.h"

/* A try that the runner in hand has served. Its plan's fixture may be gone. */
struct past_try {
    struct case_result *outcome;
    struct series_plan plan;
    bool is_series;
};

/* That a case is right without launches. */
struct launchless {
    const struct testcase *test; /* NULL if none is */
    enum sparing sparing;
    const char *doubt; /* a sentence that makes it no violation, or NULL */
};

struct exercise_trial {
    struct session session;
    struct past_try *past;
    size_t past_count;
    bool carries_over; /* one case has spoilt another, so each gets a fresh process */
    bool is_slow;      /* a call has outlasted its short try */
    bool is_cleared;   /* without its launches it went wrong */
    bool hangs_without_launches;
    struct launchless launchless;
};

struct trial {
    const struct judging *judging;
    const struct assignment *assignment;
    const struct binaries *binaries;
    const struct judge_options *options;
    struct run_result *result;
    struct exercise_trial *exercises;
    struct fixture *fixtures; /* for each case of the result; open for those that take samples */
    struct drift_monitor monitor;
    struct analysis analysis;
    struct long_calls *long_calls;
    bool alone;         /* on the GPU, in this stage */
    double failures_ms; /* what the cases that failed a try have taken, in this stage */

    /* For blame.c. */
    struct list proven_kinds; /* of failure: each has shown both before and after the canary */
    bool canary_failed;       /* beside others on the GPU */
    bool is_second_try;       /* the open cases were deferred, and the canary has passed since */
};

struct exercise_trial *trial_exercise(const struct trial *trial, const struct exercise *exercise);
struct session *trial_session(const struct trial *trial, const struct exercise *exercise);
struct fixture *trial_fixture(const struct trial *trial, const struct case_result *outcome);
void trial_restart_all(struct trial *trial);

/* The case's fixture if that is open, or else `own`, which it opens. NULL if it cannot. */
struct fixture *trial_borrow_fixture(const struct trial *trial, const struct case_result *outcome,
                                     struct fixture *own, struct error *err);

/* Wanted, and still without a verdict. */
bool case_is_open(const struct case_result *outcome);

/* Whether the case is to be timed in rounds, and not just checked. */
bool trial_takes_samples(const struct trial *trial, const struct testcase *test);

/* Whether any case is open that takes samples; or any that takes none. */
bool trial_has_open_cases(const struct trial *trial, bool sampled);

/* The limit for one call of the case. */
double trial_limit_ms(const struct trial *trial, const struct testcase *test);

/* Gives the verdict of a runner that does not even start to all of the exercise's open cases. */
void trial_blame_start(struct trial *trial, const struct exercise *exercise,
                       const struct judgement *judgement);

/* blame.c, alone on the GPU: runs the canary if any case was deferred; and later those cases. */
int blame_clear_machine(struct trial *trial, struct error *err);
int blame_run_deferred(struct trial *trial, struct error *err);

/* Of the failures that the machine could have caused, the case with the most output, or NULL. */
const struct testcase *blame_find_largest(const struct trial *trial);

/* Alone on the GPU, after the last case: fails if there is such a failure and the canary fails. */
int blame_settle(struct trial *trial, struct error *err);

/* untimed.c: every open case that takes no samples. */
int untimed_run(struct trial *trial, struct error *err);

/* timed.c: the others, only alone; and one round of one case under timed conditions. */
int timed_run(struct trial *trial, struct error *err);
int timed_run_case(struct trial *trial, struct case_result *outcome, struct fixture *fixture,
                   int round, struct error *err);

/* Takes the rank from each case whose shape has had a wrong answer in another. */
void timed_unrank_twins(struct trial *trial);

/* audit.c, in the order of their use. Screening clears most solutions before they are timed, in the
 * process of their untimed cases. Suspects are tried in a turn of their own, and weighed without
 * one. Concluding needs a turn only if audit_needs_trace, and alone if audit_times_kernels. */
int audit_screen(struct trial *trial, const struct exercise *exercise, struct error *err);
bool audit_has_suspects(const struct trial *trial);
int audit_try_suspects(struct trial *trial, struct error *err);
int audit_weigh_suspects(struct trial *trial, struct error *err);
bool audit_needs_trace(const struct trial *trial);
bool audit_times_kernels(const struct trial *trial);
int audit_conclude(struct trial *trial, struct error *err);

#endif
