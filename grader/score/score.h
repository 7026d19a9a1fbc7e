/* From the facts about a class to its grades. docs/scoring.md gives the rules.
 *
 *     runs.h        which run of an attempt counts
 *     entrant.h     which attempt counts, and its base points
 *     findings.h    what stands against it after staff's rulings
 *     copying.h     the findings that come of comparing sources
 *     lateness.h    how late it is for each student
 *     standings.h   ranks and bonus, from the fields of field.h
 *     totals.h      each student's total, line by line */
#ifndef CUGRADE_SCORE_H
#define CUGRADE_SCORE_H

#include "score/grade.h"

void score_class(struct arena *arena, const struct class_facts *class, struct class_grades *out);

#endif
