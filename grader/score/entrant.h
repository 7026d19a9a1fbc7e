/* All of a grade that no classmate can change: which attempt counts, its base points and its
 * findings. */
#ifndef CUGRADE_ENTRANT_H
#define CUGRADE_ENTRANT_H

#include "score/grade.h"

void score_entrant(struct arena *arena, const struct assignment_facts *assignment,
                   const struct entrant_facts *entrant, struct grade *out);

/* Starts *out with the student's lateness and findings, were that attempt to count. The attempt
 * may be NULL or without a run. */
void score_student(struct arena *arena, const struct policy *policy,
                   const struct entrant_facts *entrant, const struct student_facts *student,
                   const struct attempt_grade *attempt, struct student_grade *out);

/* What a finding of the student's costs them. */
struct amount score_cost(const struct policy *policy, const struct student_grade *student,
                         const struct finding_grade *finding);

#endif
