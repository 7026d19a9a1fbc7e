/* What is held against an attempt, and what staff's rulings make of it. */
#ifndef CUGRADE_FINDINGS_H
#define CUGRADE_FINDINGS_H

#include "score/grade.h"

/* Returns the finding, which stays where it is until the next is added. */
struct finding_grade *findings_add(struct arena *arena, struct findings *findings,
                                   struct evidence_facts found);

/* Works out each finding's standing and ruling afresh, adds those that staff raised or confirmed,
 * and sorts them in the order in which deductions are taken. Without an attempt, only the rulings
 * that hold for any attempt apply. */
void findings_apply_rulings(struct arena *arena, struct findings *findings,
                            const struct entrant_facts *entrant,
                            const struct attempt_facts *attempt);

bool finding_is_dismissed(const struct finding_grade *finding);

/* Whether a violation stands against the problem, or against the whole assignment. */
bool findings_withhold(const struct findings *findings, const char *problem);

#endif
