#include "selfcheck/tools.h"

#include <stdio.h>

#include "base/text.h"
#include "judge/style.h"

enum { TOOL_LIMIT_MS = 300000 };

struct tool_run {
    struct session session;
    struct buffer said;
    bool clean;
};

static void tool_run_close(struct tool_run *run)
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
    struct judgement judgement;
    struct call call = {.fixture = &fixture, .limit_ms = TOOL_LIMIT_MS};
    if (fixture_open(&fixture, run->session.runner.judging, test, err) ||
        session_call(&run->session, &call, &judgement, err))
        return -1;
    if (*judgement.output)
        buffer_printf(&run->said, "In %s/%s (%s):\n", test->exercise->name, test->name,
                      test->shape_text);
    note_ending(run);
    run->clean &= run->session.runner.alive ||
                  run->session.runner.judging->machine->style->one_call_per_process;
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

/* Runs `only`, or if that is NULL the small cases up to the first that goes wrong. */
static int run_under(struct tool_run *run, const struct checkup *checkup,
                     const struct judging *judging, size_t index, const struct list *tool,
                     const struct testcase *only, struct error *err)
{
    const struct exercise *exercise = &checkup->machine.assignment->exercises[index];
    run->clean = true;
    if (session_open(&run->session, judging, exercise, checkup->binaries.runners[index], tool, err))
        return -1;
    for (size_t i = 0; run->clean && i < exercise->case_count; i++) {
        const struct testcase *test = &exercise->cases[i];
        if ((only ? test == only : !test->gpu_only) && call_once(run, test, err))
            return -1;
    }
    return quit(run, err);
}

static char *find_tool(const struct checkup *checkup, const char *name, struct error *err)
{
    char *path = checkup->slot.gpu ? toolkit_tool(&checkup->machine.toolkit, name) : NULL;
    if (!path)
        (void)error_set(err, "cannot run %s: %s", name,
                        checkup->slot.gpu ? "it is not installed" : "it needs a GPU");
    return path;
}

int tools_sanitize(struct checkup *checkup, struct error *err)
{
    static const char *const checks[] = {"memcheck", "racecheck"};
    SCOPED_FREE char *path = find_tool(checkup, "compute-sanitizer", err);
    if (!path)
        printf("\nSkipped: %s.\n", err->text);
    struct judging judging = checkup_judging(checkup);
    bool clean = true;
    for (size_t i = 0; path && i < checkup->binaries.runner_count; i++)
        for (size_t j = 0; checkup->binaries.runners[i] && j < COUNT(checks); j++) {
            SCOPED_LIST struct list tool = {0};
            list_add(&tool, path, "--tool", checks[j], "--error-exitcode", "9", "--print-limit",
                     "3", "--show-backtrace", "device");
            SCOPED(tool_run_close) struct tool_run run = {0};
            if (run_under(&run, checkup, &judging, i, &tool, NULL, err))
                return -1;
            printf("compute-sanitizer's %s on %s: %s\n%s", checks[j],
                   checkup->machine.assignment->exercises[i].name,
                   run.clean ? "clean" : "not clean", run.clean ? "" : buffer_text(&run.said));
            clean &= run.clean;
        }
    return !clean;
}

int tools_profile(struct checkup *checkup, struct error *err)
{
    SCOPED_FREE char *path = find_tool(checkup, "ncu", err);
    if (!path)
        return -1;
    SCOPED_LIST struct list tool = {0};
    list_add(&tool, path, "--clock-control", "none", "--launch-count", "12", "--print-summary",
             "per-kernel", "--section", "SpeedOfLight", "--section", "Occupancy");
    struct judging judging = checkup_judging(checkup);
    bool clean = !checkup->result.detail;
    for (size_t i = 0; i < checkup->result.case_count && !checkup->result.detail; i++) {
        const struct testcase *test = checkup->result.cases[i].test;
        size_t index = test->exercise - checkup->machine.assignment->exercises;
        if (!test->timed || !checkup->binaries.runners[index])
            continue;
        SCOPED(tool_run_close) struct tool_run run = {0};
        printf("\n%s/%s (%s), its first 12 launches:\n", test->exercise->name, test->name,
               test->shape_text);
        if (run_under(&run, checkup, &judging, index, &tool, test, err))
            return -1;
        fputs(buffer_text(&run.said), stdout);
        clean &= run.clean;
    }
    return !clean;
}
