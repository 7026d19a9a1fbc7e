/* Inside the judge: one submission on its way through the stages of judge_entry. */
#ifndef CUGRADE_TRIAL_H
#define CUGRADE_TRIAL_H

#include "judge/judge.h"
#include "judge/session.h"

struct trial {
    const struct station *station;
    const struct entry *entry;
    const struct judge_options *options;
    struct result *result;
    struct session *sessions; /* for each exercise */
    struct fixture *fixtures; /* for each case of the result; open for the timed ones */
};

struct session *trial_session(const struct trial *trial, const struct exercise *exercise);
void trial_restart_all(struct trial *trial);

/* Wanted, and still without a verdict. */
bool case_is_open(const struct case_result *outcome);

/* The limit for one call of the case. */
double trial_limit_ms(const struct trial *trial, const struct testcase *test);

/* To be called, alone on the GPU, when a runner did not even start. Fails if the machine is at
 * fault; otherwise gives the same verdict to the exercise's other open cases. */
int trial_blame_start(struct trial *trial, const struct exercise *exercise,
                      const struct judgement *judgement, struct error *err);

/* untimed.c. Unless `alone`, leaves open the failures that a neighbour could have caused. */
int untimed_run(struct trial *trial, bool alone, struct error *err);

/* timed.c. Only alone. */
int timed_run(struct trial *trial, struct error *err);

/* audit.c */
int audit_run(struct trial *trial, struct error *err);

#endif
