/* Which times can be compared with each other, and their ranks.
 *
 * A class is ranked on one testbed, and in each case on one version of it. That is the one on
 * which ranks are held since the release, or else the one with most entrants. */
#ifndef CUGRADE_SCORE_FIELD_H
#define CUGRADE_SCORE_FIELD_H

#include "score/grade.h"

struct ranked_time {
    const struct run_facts *run;
    const struct time_facts *time;
    bool competes;         /* it counts in the field */
    struct case_rank *out; /* NULL if it is here only because it holds a rank */
};

/* Takes the times of all cases, run by run. NULL if none is from a model that the policy allows. */
const struct testbed *field_testbed(const struct policy *policy, const struct ranked_time *times,
                                    size_t count);

/* Takes the times of one case from that testbed. Of those that have no rank yet, it sets rank and
 * field if they compete, or says that they are of another version. A tie goes to the version
 * `today`. It also sets the ties and the times to beat. */
void rank_case(const char *today, const struct ranked_time *times, size_t count);

#endif
