/* Which of an attempt's runs counts, and on which cases it is scored.
 *
 * The first run always counts. A later one only proposes a change if it comes from a regrade or
 * after the release, and counts once staff accept it. */
#ifndef CUGRADE_RUNS_H
#define CUGRADE_RUNS_H

#include "score/facts.h"

enum run_state {
    RUN_VALID,     /* it counts, unless a better one does */
    RUN_WAITING,   /* for staff to accept or discard it */
    RUN_LAPSED,    /* it was waiting, and the cases have changed since */
    RUN_DISCARDED, /* by staff */
};

enum run_state run_state(const struct assignment_facts *assignment, const struct run_list *runs,
                         size_t index);
const char *run_state_name(enum run_state state);

/* After the release a run keeps the first ranks that it is given, so it gets none while its own
 * grading may still add rounds to it, or rivals. */
bool run_awaits_ranking(const struct assignment_facts *assignment, const struct run_facts *run);

/* NULL if there is none. */
const struct run_facts *runs_choose(const struct assignment_facts *assignment,
                                    const struct run_list *runs);

/* Today's cases until the release. From then on no edit of the cases reaches a grade except by a
 * new run. */
const struct case_set *run_scored_on(const struct assignment_facts *assignment,
                                     const struct run_facts *run);

/* Whether the case is unchecked at no cost, so that the problem's other cases share its points. */
bool run_leaves_out(const struct assignment_facts *assignment, const struct run_facts *run,
                    const struct case_facts *test);

/* Whether judging on that testbed would add anything. */
bool runs_lack(const struct assignment_facts *assignment, const struct run_list *runs,
               const struct testbed *testbed);

/* The staff solution's time that the run's is measured against, or NULL. */
const struct time_facts *run_staff_time(const struct assignment_facts *assignment,
                                        const struct run_facts *run, const struct time_facts *time);

#endif
