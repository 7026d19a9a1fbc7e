/* Calls of a solution under a tool, such as a profiler, which sums up when the program exits. */
#ifndef CUGRADE_TOOL_RUN_H
#define CUGRADE_TOOL_RUN_H

#include "judge/session.h"
#include "selfcheck/selfcheck.h"

struct tool_run {
    uint64_t instruction_budget; /* the caller may set it, as in struct call */
    struct judging judging;
    struct session session;
    struct judgement judgement; /* of the last call */
    struct buffer said;
    bool clean;
};

#define SCOPED_TOOL_RUN SCOPED(tool_run_close)

/* Runs `only`, or if that is NULL the exercise's small cases up to the first that goes wrong. */
int tool_run_cases(struct tool_run *run, const struct checkup *checkup,
                   const struct exercise *exercise, const struct list *tool,
                   const struct testcase *only, struct error *err);
void tool_run_close(struct tool_run *run);

#endif
