/* How late an attempt is for one student, and what that costs. */
#ifndef CUGRADE_LATENESS_H
#define CUGRADE_LATENESS_H

#include "score/grade.h"

#define RULE_LATE "late"
#define RULE_MARKED_LATE "marked_late"

/* An attempt without a time is on time, unless the platform marked it late and the student has no
 * extension, of which the platform would not know. One that free late days cover is on time too. */
struct lateness lateness_of(const struct policy *policy, const struct student_facts *student,
                            const struct attempt_facts *attempt);

/* The deduction that it calls for, of SEVERITY_NONE if there is none. */
struct evidence_facts lateness_evidence(struct arena *arena, const struct policy *policy,
                                        const struct attempt_facts *attempt,
                                        const struct lateness *lateness);

struct amount lateness_cost(const struct policy *policy, const struct lateness *lateness);

#endif
