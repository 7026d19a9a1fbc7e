/* Tells a result in full, for someone who may see all of its cases. */
#ifndef CUGRADE_SHOW_H
#define CUGRADE_SHOW_H

#include "judge/run_result.h"

struct show_options {
    bool verbose;  /* every case, also one that simply passed or fails like another */
    bool printing; /* all that the cases printed */
    bool emulated; /* the times say nothing, and are left out */
};

/* Failures and warnings, each cause once; times; the checks' mistakes; and findings. */
void show_result(struct buffer *text, const struct run_result *result, struct show_options options);

/* Only the findings, for a result that has no case to show. */
void show_findings(struct buffer *text, const struct run_result *result);

#endif
