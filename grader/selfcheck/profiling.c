#include "selfcheck/profiling.h"

#include <stdio.h>

#include "base/paths.h"
#include "course/cases.h"
#include "course/shape.h"
#include "profile/counts.h"
#include "profile/profile.h"
#include "selfcheck/tool_run.h"

/* A timed case is tried for about a second of thread-instructions, if a small one can stand in. */
enum { TRIAL_INSTRUCTIONS = 1000 * 1000 * 1000 };

static const struct testcase *smallest_timed(const struct exercise *exercise)
{
    const struct testcase *best = NULL;
    for (size_t i = 0; i < exercise->case_count; i++) {
        const struct testcase *test = &exercise->cases[i];
        if (test->timed && (!best || testcase_input_bytes(test) < testcase_input_bytes(best)))
            best = test;
    }
    return best;
}

/* The largest that the emulator always runs. Cases for audits go first: they have ordinary data. */
static const struct testcase *best_small(const struct exercise *exercise)
{
    const struct testcase *best = NULL;
    for (size_t i = 0; i < exercise->case_count; i++) {
        const struct testcase *test = &exercise->cases[i];
        if (!test->gpu_only && (!best || test->audit > best->audit ||
                                (test->audit == best->audit &&
                                 testcase_input_bytes(test) > testcase_input_bytes(best))))
            best = test;
    }
    return best;
}

static void announce(const struct testcase *test, const char *more)
{
    SCOPED_FREE char *shape = shape_describe(test);
    printf("\n%s/%s (%s)%s:\n", test->exercise->name, test->name, shape, more);
}

enum role { ROLE_ONLY, ROLE_TRIAL, ROLE_STAND_IN };

/* Returns 1 if it leaves no report, and sets *verdict. */
static int count_case(const struct checkup *checkup, const struct testcase *test, enum role role,
                      enum verdict *verdict, struct error *err)
{
    SCOPED_SCRATCH struct scratch counts = {0};
    SCOPED_TOOL_RUN struct tool_run run = {0};
    SCOPED_LIST struct list tool = {0};
    SCOPED_BUFFER struct buffer report = {0};
    if (scratch_make(&counts, err))
        return -1;
    if (role == ROLE_TRIAL &&
        checkup->machine.assignment->limits.emulator_instructions > TRIAL_INSTRUCTIONS)
        run.instruction_budget = TRIAL_INSTRUCTIONS;
    list_add(&tool, "env");
    counts_ask(counts.path, &tool);
    announce(test, "");
    if (tool_run_cases(&run, checkup, test->exercise, &tool, test, err))
        return -1;
    *verdict = run.judgement.verdict;
    if (*verdict == VERDICT_NEEDS_GPU && role == ROLE_TRIAL)
        buffer_add_text(
            &report,
            "The emulator gave up on this large case. CASE= with its name runs it to the end.\n");
    else if (*verdict != VERDICT_PASSED)
        buffer_printf(&report, "%s: %s\n", verdict_name(*verdict), run.judgement.detail);
    bool counted = counts_exist(counts.path);
    SCOPED_FREE char *sources = path_parent(checkup->source);
    struct profile_options options = {checkup->verbose, role == ROLE_STAND_IN, sources};
    if (counted && profile_report(counts.path, &checkup->machine.toolkit, options, &report, err))
        return -1;
    checkup_print(checkup, buffer_text(&report));
    return !counted;
}

/* Times are ranked on the timed cases, so a small one is only the second best. */
static int count_exercise(const struct checkup *checkup, const struct exercise *exercise,
                          struct error *err)
{
    const struct testcase *timed = smallest_timed(exercise), *small = best_small(exercise);
    enum verdict verdict = VERDICT_NONE;
    if (!timed || !small || !timed->gpu_only)
        return timed || small ? count_case(checkup, timed ? timed : small, ROLE_ONLY, &verdict, err)
                              : 0;
    int status = count_case(checkup, timed, ROLE_TRIAL, &verdict, err);
    if (status > 0 && verdict == VERDICT_NEEDS_GPU)
        return count_case(checkup, small, ROLE_STAND_IN, &verdict, err);
    return status;
}

static int measure_exercise(const struct checkup *checkup, const struct exercise *exercise,
                            struct error *err)
{
    SCOPED_FREE char *ncu = toolkit_tool(&checkup->machine.toolkit, "ncu");
    if (!ncu)
        return error_set(err, "cannot run ncu: it is not installed; BACKEND=emulator needs none");
    SCOPED_LIST struct list tool = {0};
    list_add(&tool, ncu, "--clock-control", "none", "--launch-count", "12", "--print-summary",
             "per-kernel", "--section", "SpeedOfLight", "--section", "Occupancy");
    const struct testcase *small = smallest_timed(exercise) ? NULL : best_small(exercise);
    bool clean = true;
    for (size_t i = 0; i < exercise->case_count; i++) {
        const struct testcase *test = &exercise->cases[i];
        if (!test->timed && test != small)
            continue;
        SCOPED_TOOL_RUN struct tool_run run = {0};
        announce(test, ", its first 12 launches");
        if (tool_run_cases(&run, checkup, exercise, &tool, test, err))
            return -1;
        checkup_print(checkup, buffer_text(&run.said));
        clean &= run.clean;
    }
    return !clean;
}

int profiling_run(const struct checkup *checkup, struct error *err)
{
    const struct assignment *assignment = checkup->machine.assignment;
    bool failed = checkup->result.detail;
    for (size_t i = 0; !checkup->result.detail && i < assignment->exercise_count; i++) {
        const struct exercise *exercise = &assignment->exercises[i];
        if (!exercise->case_count || !checkup->binaries.runners[i] ||
            checkup_lacks_id(checkup, exercise))
            continue;
        int status =
            (checkup->slot.gpu ? measure_exercise : count_exercise)(checkup, exercise, err);
        if (status < 0)
            return -1;
        failed |= status;
    }
    if (checkup->slot.gpu && !checkup->result.detail)
        printf("\n`make profile BACKEND=emulator` adds counts by source line, and advice.\n");
    return failed;
}
