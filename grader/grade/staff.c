#include "grade/staff.h"

#include <inttypes.h>

#include "base/files.h"
#include "base/fingerprint.h"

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
    if (entry_build(entry, &workshop->station, &(struct origin){folder, NULL, kept}, result, err))
        return -1;
    if (result->detail)
        return error_set(err, "the staff solution in '%s' does not build: %s\n%s", folder,
                         result->detail, buffer_text(&result->build_log));
    return 0;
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
    return 0;
}

int staff_use_as_control(struct workshop *workshop, const struct testcase *test, double usual_ms,
                         double tolerance, struct error *err)
{
    const struct assignment *assignment = workshop->station.assignment;
    SCOPED_RESULT struct result result = {0};
    result_init(&result, assignment);
    if (build_staff(workshop, test->exercise, &workshop->control_entry, &result, err))
        return -1;
    const char *runner = workshop->control_entry.runners[test->exercise - assignment->exercises];
    workshop->control = (struct control_plan){test, runner, usual_ms, tolerance};
    return 0;
}
