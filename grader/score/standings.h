/* Ranks: in each case, with the bonus that they earn, and by total. */
#ifndef CUGRADE_STANDINGS_H
#define CUGRADE_STANDINGS_H

#include "score/grade.h"

/* Sets who may be ranked, the testbed that the class is ranked on, and each entrant's ranks. */
void standings_rank_cases(struct arena *arena, const struct class_facts *class,
                          struct class_grades *grades);

/* Sets the overall ranks, once the totals are known. */
void standings_rank_totals(struct arena *arena, struct grade *grades, size_t count);

#endif
