#include "selfcheck/selfcheck.h"

#include <stdio.h>
#include <string.h>

#include "base/files.h"
#include "judge/baseline.h"
#include "judge/evidence.h"
#include "judge/fixture.h"
#include "judge/judge.h"
#include "judge/show.h"

static void tell_what_is_personal(const struct assignment *assignment, const char *student)
{
    for (size_t i = 0; i < assignment->exercise_count; i++) {
        const struct exercise *exercise = &assignment->exercises[i];
        SCOPED_FREE void *shape = xcalloc(1, exercise->problem->shape_bytes);
        char text[PROBLEM_WHY_BYTES] = "";
        fixture_personalise(exercise, student, shape, text);
        if (*text)
            printf("%s, for the id %s: %s\n", exercise->name, student, text);
    }
}

int checkup_open(struct checkup *checkup, const struct course *course,
                 const struct assignment *assignment, const char *backend,
                 const struct solution *solution, bool verbose, struct error *err)
{
    struct station *station = &checkup->station;
    struct result *result = &checkup->result;
    *checkup = (struct checkup){.oracles = path_join(course->cache, "oracles")};
    result_init(result, assignment);
    scratch_sweep();
    if (station_open(station, course, assignment, backend, err))
        return -1;
    station->oracles = checkup->oracles;
    station->student = solution->student;
    tell_what_is_personal(assignment, station->student);
    if (solution->rejection) {
        result_refuse(result, "rejected", solution->rejection);
        printf("This would be rejected: %s\n", result->detail);
        return 0;
    }

    const char *source = solution->source;
    if (solution->unpacked.path)
        source += strlen(solution->unpacked.path) + 1;
    printf("Checking %s (%s, %s)\n", source, station_device(station), station->toolkit.version);
    struct origin origin = {.tree = solution->tree, .source = solution->source};
    if (station_prepare(station, NULL, err) ||
        entry_build(&checkup->entry, station, &origin, result, err))
        return -1;
    if (verbose)
        printf("%s\n", checkup->entry.build.command);
    fputs(buffer_text(&result->build_log), stdout);
    if (result->detail)
        printf("The build failed: %s\n", result->detail);
    return 0;
}

void checkup_close(struct checkup *checkup)
{
    entry_free(&checkup->entry);
    result_free(&checkup->result);
    station_close(&checkup->station);
    free(checkup->oracles);
    checkup->oracles = NULL;
}

int checkup_judge(struct checkup *checkup, bool verbose, struct error *err)
{
    if (checkup->result.detail) {
        show_findings(&checkup->result);
        return 0;
    }
    struct judge_options options = {.rounds = 1, .time_public = true};
    if (judge_entry(&checkup->station, &checkup->entry, &options, &checkup->result, err) ||
        baseline_measure(&checkup->station, &checkup->result, err))
        return -1;
    show_result(&checkup->result, verbose);
    return 0;
}

bool checkup_is_starter(const struct checkup *checkup)
{
    const struct result *result = &checkup->result;
    for (size_t i = 0; i < result->case_count; i++)
        if (result->cases[i].judgement.verdict == VERDICT_PASSED && !result->cases[i].test->trivial)
            return false;
    return !result->detail && !evidence_of_gpu_code(&checkup->entry.build.imports);
}

bool checkup_conclude(const struct checkup *checkup)
{
    const struct result *result = &checkup->result;
    size_t failed = result_count_failures(result);
    printf("\n%zu passed, %zu failed, %zu could not be checked%s\n",
           result_count(result, VERDICT_PASSED), failed, result_count(result, VERDICT_NEEDS_GPU),
           checkup->station.gpu ? "" : " (provisional: emulated)");
    return failed == 0;
}
