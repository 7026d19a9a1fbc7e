/* The findings that come of comparing entrants' sources. */
#ifndef CUGRADE_COPYING_H
#define CUGRADE_COPYING_H

#include "score/grade.h"

#define RULE_SIMILAR "similar"

/* Adds `identical` wherever two entrants' sources are the same, byte for byte, and `similar` for
 * any other likeness. Both are for review. */
void copying_add_findings(struct arena *arena, struct grade *grades, size_t count,
                          size_t problem_count);

/* Whether it is one of those two and staff have not upheld it. The student must not learn of it. */
bool copying_is_unconfirmed(const struct finding_grade *finding);

#endif
