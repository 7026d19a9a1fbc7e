/* Inside the judge: what the audits share. */
#ifndef CUGRADE_AUDIT_H
#define CUGRADE_AUDIT_H

#include "judge/trial.h"

typedef bool case_filter(const struct case_result *);

/* A case with `audit = yes` that passed; or that was too large for the emulator. */
bool audit_is_passed(const struct case_result *outcome);
bool audit_is_skipped(const struct case_result *outcome);

/* Of the exercise's cases that fit, the one with the most input; or NULL. */
const struct case_result *audit_largest(const struct trial *trial, const struct exercise *exercise,
                                        case_filter *wanted);

double audit_long_limit_ms(const struct assignment *assignment);

/* Calls the case on a new input: once, or twice if `again` has conditions for a second call. */
int audit_call(struct trial *trial, const struct case_result *outcome, struct call call,
               unsigned again, struct judgement *judgement, struct error *err);

/* launches.c: notes in the exercise's trial what a case that passed does without them, in the
 * runner as it is. */
int launches_screen(struct trial *trial, const struct case_result *passed, struct error *err);

/* The same in fresh runners. It fills in `launchless` if the case is still right. */
int launches_try(struct trial *trial, const struct case_result *passed, struct error *err);

/* Without a turn: clears a solution that had only fallen back on the host. */
int launches_weigh(struct trial *trial, struct launchless *found, struct error *err);
void launches_report(const struct launchless *found, struct run_result *result);

#endif
