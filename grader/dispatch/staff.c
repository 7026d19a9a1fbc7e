#include "dispatch/staff.h"

#include <inttypes.h>

#include "base/files.h"
#include "base/fingerprint.h"
#include "judge/baseline.h"

static char *staff_folder(const struct exercise *exercise)
{
    return path_join(exercise->folder, "staff");
}

int staff_hash(const struct assignment *assignment, char **hash, struct error *err)
{
    SCOPED_LIST struct list files = {0};
    for (size_t i = 0; i < assignment->exercise_count; i++) {
        SCOPED_FREE char *folder = staff_folder(&assignment->exercises[i]);
        folder_match(folder, "*.*", &files);
    }
    uint64_t print = FINGERPRINT_START;
    if (fingerprint_files(&print, &files, err))
        return -1;
    *hash = files.count ? xasprintf("staff-%016" PRIx64, print) : NULL;
    return 0;
}

static int build_staff(const struct workshop *workshop, const struct exercise *exercise,
                       struct entry *entry, struct result *result, struct error *err)
{
    SCOPED_FREE char *hash = NULL;
    if (staff_hash(workshop->station.assignment, &hash, err))
        return -1;
    SCOPED_FREE char *folder = staff_folder(exercise);
    SCOPED_FREE char *name = xasprintf("%s-%s", hash, exercise->name);
    SCOPED_FREE char *kept = workshop_kept_object(workshop, name);
    result_want_exercise(result, exercise);
    struct origin origin = {.tree = folder, .kept = kept, .is_staff = true};
    if (entry_build(entry, &workshop->station, &origin, result, err))
        return -1;
    if (result->detail)
        return error_set(err, "the staff solution in '%s' does not build: %s\n%s", folder,
                         result->detail, buffer_text(&result->build_log));
    return 0;
}

/* The middle one by time has launches, kernels and copies in it, and is quick to repeat. */
static const struct testcase *choose_control(const struct result *result)
{
    size_t timed = 0;
    SCOPED_FREE double *times = xcalloc(result->case_count, sizeof *times);
    for (size_t i = 0; i < result->case_count; i++)
        if (result->cases[i].sample_count)
            times[timed++] = case_timing(&result->cases[i], false).median_ms;
    if (!timed)
        return NULL;
    median_of(times, timed);
    size_t i = 0;
    while (case_timing(&result->cases[i], false).median_ms != times[timed / 2])
        i++;
    return result->cases[i].test;
}

static const char *runner_of(const struct entry *entry, const struct workshop *workshop,
                             const struct testcase *test)
{
    return entry->runners[test->exercise - workshop->station.assignment->exercises];
}

static int build_control(const struct workshop *workshop, const struct testcase *test,
                         struct entry *entry, struct error *err)
{
    SCOPED_RESULT struct result unused = {0};
    result_init(&unused, workshop->station.assignment);
    return build_staff(workshop, test->exercise, entry, &unused, err);
}

static int calibrate(const struct workshop *workshop, struct result *result, struct error *err)
{
    struct control_plan plan = {.test = choose_control(result)};
    SCOPED_ENTRY struct entry entry = {0};
    if (!plan.test)
        return 0;
    if (build_control(workshop, plan.test, &entry, err))
        return -1;
    plan.runner = runner_of(&entry, workshop, plan.test);
    result->control_case = plan.test;
    return control_calibrate(&workshop->station, &plan, &result->control_ms, err);
}

int staff_judge(const struct workshop *workshop, const struct judge_options *options,
                struct result *result, struct error *err)
{
    const struct assignment *assignment = workshop->station.assignment;
    for (size_t i = 0; i < assignment->exercise_count; i++) {
        SCOPED_FREE char *folder = staff_folder(&assignment->exercises[i]);
        SCOPED_ENTRY struct entry entry = {0};
        if (folder_exists(folder) &&
            (build_staff(workshop, &assignment->exercises[i], &entry, result, err) ||
             judge_entry(&workshop->station, &entry, options, result, err)))
            return -1;
    }
    for (size_t i = 0; i < result->case_count; i++) {
        const struct case_result *outcome = &result->cases[i];
        if (verdict_is_failure(outcome->judgement.verdict))
            return error_set(err, "the staff solution fails %s/%s (%s): %s",
                             outcome->test->exercise->name, outcome->test->name,
                             verdict_name(outcome->judgement.verdict), outcome->judgement.detail);
    }
    if (baseline_measure(&workshop->station, result, err))
        return -1;
    return calibrate(workshop, result, err);
}

int staff_use_as_control(struct workshop *workshop, const struct testcase *test, double usual_ms,
                         double tolerance, struct error *err)
{
    if (build_control(workshop, test, &workshop->control_entry, err))
        return -1;
    const char *runner = runner_of(&workshop->control_entry, workshop, test);
    workshop->control = (struct control_plan){test, runner, usual_ms, tolerance};
    return 0;
}
