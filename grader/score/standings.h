/* Ranks: in each case, with the bonus that they earn, and by total. */
#ifndef CUGRADE_STANDINGS_H
#define CUGRADE_STANDINGS_H

#include "score/grade.h"

/* Sets who may be ranked, the testbed that the class is ranked on, and each entrant's ranks. */
void standings_rank_cases(struct arena *arena, const struct class_facts *class,
                          struct class_grades *grades);

/* The steps before and after the ranking, for one entrant whose facts are not those that `grades`
 * came from. The first lists the times to rank, gives them the ranks that they hold, and names a
 * testbed in *grades if the class has none. The second needs a run, and awards the bonus. */
void standings_enter(struct arena *arena, const struct assignment_facts *assignment,
                     struct class_grades *grades, struct grade *grade);
void standings_award(struct arena *arena, const struct assignment_facts *assignment,
                     const struct class_grades *grades, struct grade *grade);

/* Sets the overall ranks, once the totals are known. */
void standings_rank_totals(struct arena *arena, struct grade *grades, size_t count);

/* What a ranked case of the set has to give. */
double standings_case_bonus(const struct case_set *cases, const struct problem_facts *problem,
                            const struct case_facts *test);

#endif
