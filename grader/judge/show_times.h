/* For show.c: what a GPU's clock said of one case. */
#ifndef CUGRADE_SHOW_TIMES_H
#define CUGRADE_SHOW_TIMES_H

#include "judge/run_result.h"

/* Goes on from the verdict, in its line. */
void show_time(struct buffer *text, const struct case_result *outcome, bool verbose);

/* Lines for its rate, its parts, and the CPU's time. */
void show_time_details(struct buffer *text, const struct case_result *outcome);

#endif
