#include "selfcheck/tool_run.h"

#include "base/text.h"
#include "judge/style.h"

enum { TOOL_LIMIT_MS = 300000 };

void tool_run_close(struct tool_run *run)
{
    session_close(&run->session);
    buffer_free(&run->said);
}

static void note_ending(struct tool_run *run)
{
    const struct runner *runner = &run->session.runner;
    SCOPED_FREE char *text = text_from_bytes(runner->printed.data, runner->printed.length);
    buffer_add_text(&run->said, text);
    run->clean &= runner->alive || outcome_succeeded(&runner->child.outcome);
}

static int call_once(struct tool_run *run, const struct testcase *test, struct error *err)
{
    SCOPED_FIXTURE struct fixture fixture = {0};
    struct call call = {.fixture = &fixture,
                        .limit_ms = TOOL_LIMIT_MS,
                        .instruction_budget = run->instruction_budget};
    if (fixture_open(&fixture, &run->judging, test, err) ||
        session_call(&run->session, &call, &run->judgement, err))
        return -1;
    if (*run->judgement.output)
        buffer_printf(&run->said, "In %s/%s (%s):\n", test->exercise->name, test->name,
                      test->shape_text);
    note_ending(run);
    run->clean &= run->session.runner.alive || run->judging.machine->style->one_call_per_process;
    return 0;
}

/* The tools sum up, and set their exit status, when the program exits. */
static int quit(struct tool_run *run, struct error *err)
{
    if (!run->session.runner.alive)
        return 0;
    if (runner_ask(&run->session.runner, &(struct request){.action = ACTION_QUIT},
                   &(struct waiting){.limit_ms = TOOL_LIMIT_MS}, err))
        return -1;
    note_ending(run);
    return 0;
}

int tool_run_cases(struct tool_run *run, const struct checkup *checkup,
                   const struct exercise *exercise, const struct list *tool,
                   const struct testcase *only, struct error *err)
{
    const char *program =
        checkup->binaries.runners[exercise - checkup->machine.assignment->exercises];
    run->judging = checkup_judging(checkup);
    run->clean = true;
    if (session_open(&run->session, &run->judging,
                     run_result_runner_bytes(&checkup->result, exercise), program, tool, err))
        return -1;
    for (size_t i = 0; run->clean && i < exercise->case_count; i++) {
        const struct testcase *test = &exercise->cases[i];
        if ((only ? test == only : !test->gpu_only) && call_once(run, test, err))
            return -1;
    }
    return quit(run, err);
}
