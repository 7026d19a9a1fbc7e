/* Runs a built solution on its cases.
 *
 * Many submissions are judged at once, each by a process of its own, and they take turns on the
 * GPU. Untimed cases and audits run beside those of others. Timed cases run alone, and so does the
 * deciding attempt at any failure that a neighbour could have caused: a time-out, or a lack of
 * memory. judge/tries.h says when a failure counts. */
#ifndef CUGRADE_JUDGE_H
#define CUGRADE_JUDGE_H

#include "judge/binaries.h"
#include "judge/control.h"

/* What calls that outlast their short try cost, for an estimate of the time that is left. */
struct long_calls {
    double owed_ms; /* by those that wait for their full try, if they use it all */
    double paid_ms;
};

struct judge_options {
    /* The most steady rounds that each ranked case needs. With 0 it is only checked. */
    int rounds;
    int first_round;  /* above 0 to add to an earlier judging, which also skips the audits */
    bool time_public; /* take full samples also of timed cases that are not ranked */
    bool wait_for_quiet;
    bool analyses;                      /* as in judge/analysis.h */
    const struct control_plan *control; /* may be NULL */
    struct long_calls *long_calls;      /* kept up to date, unless it is NULL */
};

/* Decides every wanted case. Returns -1 for the machine's fault: the result is then worthless. */
int judge_cases(const struct judging *judging, const struct binaries *binaries,
                const struct judge_options *options, struct run_result *result, struct error *err);

#endif
