/* Inside the judge: times a function that is too short for any clock, in batches.
 *
 * A batch is one call of the adapter: on the grader's clock, with a new input, and checked whole.
 * One sample runs a batch at each of the plan's steps, and fits a line to time against work. It is
 * recorded as the time that the case's whole work takes at that rate, so that intervals and ranks
 * are the same as for any other time. */
#ifndef CUGRADE_SLOPE_H
#define CUGRADE_SLOPE_H

#include "judge/series.h"

/* What series_run does for a case whose plan has steps. */
int slope_run(struct session *session, const struct series_plan *plan, struct series *series,
              struct error *err);

/* Milliseconds for a unit of work. The last point is the largest; with only one, a mere ratio. */
double slope_fit(const double *work, const double *ms, int count);

/* What to multiply the case's times by, for cycles a unit of work. */
double slope_cycles_per_ms(struct fixture *fixture);

#endif
