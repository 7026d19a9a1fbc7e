#include "selfcheck/selfcheck.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "base/files.h"
#include "base/text.h"
#include "judge/baseline.h"
#include "judge/evidence.h"
#include "judge/fixture.h"
#include "judge/judge.h"
#include "judge/show.h"
#include "judge/style.h"

enum { FORCED_MEMORY_FACTOR = 4 };

/* Says what is the student's own, or else leaves those cases out. */
static void personalise(struct checkup *checkup)
{
    const struct assignment *assignment = checkup->machine.assignment;
    for (size_t i = 0; i < assignment->exercise_count; i++) {
        const struct exercise *exercise = &assignment->exercises[i];
        SCOPED_FREE void *shape = xcalloc(1, exercise->problem->shape_bytes);
        char text[PROBLEM_WHY_BYTES] = "";
        fixture_personalise(exercise, checkup->student, shape, text);
        if (*text)
            printf("%s, for the id %s: %s\n", exercise->name, checkup->student, text);
        if (!exercise->case_count || !checkup_lacks_id(checkup, exercise))
            continue;
        printf(
            "%s is left out, since it differs from student to student: say who you are with ID=\n",
            exercise->name);
        for (size_t j = 0; j < exercise->case_count; j++)
            run_result_cases_of(&checkup->result, exercise)[j].wanted = false;
    }
}

struct judging checkup_judging(const struct checkup *checkup)
{
    return (struct judging){&checkup->machine, &checkup->slot, checkup->student,
                            .oracles = checkup->oracles};
}

bool checkup_lacks_id(const struct checkup *checkup, const struct exercise *exercise)
{
    return exercise->problem->personalise && !checkup->student;
}

static bool is_in_name(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_' || letter == '-';
}

void checkup_print(const struct checkup *checkup, const char *text)
{
    const char *path = checkup->machine.assignment->source, *name = path_name(path);
    const char *own = checkup->source ? path_name(checkup->source) : name;
    bool is_renamed = !text_equal(own, name);
    for (const char *at = text; *at;) {
        const char *old = text_starts(at, path) ? path : name;
        if (is_renamed && text_starts(at, old) && !is_in_name(at[strlen(old)]) &&
            (at == text || !is_in_name(at[-1]))) {
            fputs(own, stdout);
            at += strlen(old);
        } else {
            putchar(*at++);
        }
    }
}

int checkup_open(struct checkup *checkup, const struct course *course,
                 const struct assignment *assignment, const char *backend,
                 const struct solution *solution, bool verbose, struct error *err)
{
    struct machine *machine = &checkup->machine;
    struct run_result *result = &checkup->result;
    *checkup = (struct checkup){.student = solution->student,
                                .verbose = verbose,
                                .oracles = path_join(course->cache, "oracles")};
    run_result_init(result, assignment);
    scratch_sweep();
    if (machine_open(machine, course, assignment, backend, NULL, err))
        return -1;
    slot_open(&checkup->slot, machine, 0);
    personalise(checkup);
    if (solution->rejection) {
        run_result_refuse(result, "rejected", solution->rejection);
        printf("This would be rejected: %s\n", result->detail);
        return 0;
    }

    const char *source = checkup->source = solution->source;
    if (solution->unpacked.path)
        source += strlen(solution->unpacked.path) + 1;
    printf("Checking %s (%s, %s)\n", source, machine_testbed(machine).gpu,
           machine->toolkit.version);
    struct judging judging = checkup_judging(checkup);
    struct origin origin = {.tree = solution->tree, .source = solution->source};
    if (machine_prepare(machine, err) ||
        binaries_build(&checkup->binaries, &judging, &origin, result, err))
        return -1;
    if (verbose)
        printf("%s\n", checkup->binaries.build.command);
    checkup_print(checkup, buffer_text(&result->build_log));
    if (result->detail)
        printf("The build failed: %s\n", result->detail);
    if (checkup->binaries.build.doubt)
        printf("Warning: the compiler may misread your code: %s\n", checkup->binaries.build.doubt);
    return 0;
}

void checkup_close(struct checkup *checkup)
{
    binaries_free(&checkup->binaries);
    run_result_free(&checkup->result);
    slot_close(&checkup->slot);
    machine_close(&checkup->machine);
    free(checkup->oracles);
    checkup->oracles = NULL;
}

void checkup_pick(struct checkup *checkup, struct assignment *assignment)
{
    const struct run_result *result = &checkup->result;
    checkup->is_picked = true;
    for (size_t i = 0; i < result->case_count; i++)
        if (checkup->slot.gpu || result->detail || !result->cases[i].test->gpu_only)
            return;
    printf("Only large cases fit, so the emulator runs them, which may take minutes.\n");
    for (size_t i = 0; i < assignment->exercise_count; i++)
        for (size_t j = 0; j < assignment->exercises[i].case_count; j++) {
            struct testcase *test = &assignment->exercises[i].cases[j];
            test->gpu_only = test->timed = test->audit = false;
        }
    /* These limits are for the small cases, and the emulated card's memory counts as the host's. */
    assignment->limits.emulator_instructions = INT64_MAX;
    assignment->limits.memory_mib *= FORCED_MEMORY_FACTOR;
}

/* A student's own card may be too small for the grader to time on it, and can still give verdicts.
 */
static int run_cases(struct checkup *checkup, const struct judging *judging, struct error *err)
{
    struct judge_options options = {.rounds = 1, .time_public = true, .analyses = true};
    if (!judge_cases(judging, &checkup->binaries, &options, &checkup->result, err))
        return 0;
    if (!checkup->slot.gpu || !checkup->machine.style->times_in_own_context)
        return -1;
    printf("Timed cases are only checked (%s).\n", err->text);
    options.rounds = 0;
    return judge_cases(judging, &checkup->binaries, &options, &checkup->result, err);
}

int checkup_judge(struct checkup *checkup, struct error *err)
{
    SCOPED_BUFFER struct buffer text = {0};
    struct judging judging = checkup_judging(checkup);
    struct show_options options = {checkup->verbose, checkup->is_picked, !checkup->slot.gpu};
    if (checkup->result.detail)
        show_findings(&text, &checkup->result);
    else if (run_cases(checkup, &judging, err) || baseline_measure(&judging, &checkup->result, err))
        return -1;
    else
        show_result(&text, &checkup->result, options);
    checkup_print(checkup, buffer_text(&text));
    return 0;
}

bool checkup_is_starter(const struct checkup *checkup)
{
    const struct run_result *result = &checkup->result;
    for (size_t i = 0; i < result->case_count; i++)
        if (result->cases[i].judgement.verdict == VERDICT_PASSED && !result->cases[i].test->trivial)
            return false;
    return !result->detail && !evidence_of_gpu_code(&checkup->binaries.build.imports);
}

/* A case that could not be checked earns nothing, unless the assignment says it needs a GPU. */
static size_t warn_of_unchecked(const struct checkup *checkup)
{
    const struct run_result *result = &checkup->result;
    size_t count = 0;
    const struct case_result *first = NULL;
    for (size_t i = 0; i < result->case_count; i++) {
        const struct judgement *judgement = &result->cases[i].judgement;
        if (judgement->verdict == VERDICT_NEEDS_GPU && !judgement->too_large && !count++)
            first = &result->cases[i];
    }
    if (!first)
        return 0;
    SCOPED_FREE char *text = xasprintf(
        "\n%zu case%s should have run here and could not. Such a case earns nothing until it "
        "has run on a GPU.\n    %s/%s: %s\n",
        count, text_plural(count), first->test->exercise->name, first->test->name,
        first->judgement.detail);
    checkup_print(checkup, text);
    return count;
}

bool checkup_conclude(const struct checkup *checkup)
{
    const struct run_result *result = &checkup->result;
    size_t failed = run_result_count_failures(result), unchecked = warn_of_unchecked(checkup);
    size_t left_out = run_result_count(result, VERDICT_NONE);
    printf("\n%zu passed, %zu failed, %zu could not be checked%s\n",
           run_result_count(result, VERDICT_PASSED), failed,
           run_result_count(result, VERDICT_NEEDS_GPU) + left_out,
           checkup->slot.gpu ? "" : " (provisional: emulated)");
    return !failed && !unchecked && !left_out;
}
