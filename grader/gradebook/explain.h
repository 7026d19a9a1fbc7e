/* What staff read when a student asks about their grade. All of it goes to standard output, and
 * may tell of hidden cases and of classmates; the view explanations has the student's own lines. */
#ifndef CUGRADE_EXPLAIN_H
#define CUGRADE_EXPLAIN_H

#include "store/results.h"

/* Derives each point, case by case, and says how to replay each failed hidden case. */
int explain_grade(struct results *results, const char *student_id, struct error *err);

/* These two take NULL for the whole class. Its history is that of the decisions alone; a student's
 * has their attempts and runs as well. */
int explain_history(struct results *results, const char *student_id, struct error *err);
int explain_findings(struct results *results, const char *student_id, struct error *err);

#endif
