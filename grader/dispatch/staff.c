#include "dispatch/staff.h"

#include <inttypes.h>
#include <unistd.h>

#include "base/files.h"
#include "base/fingerprint.h"
#include "base/fork.h"
#include "compile/source.h"
#include "judge/baseline.h"

static char *staff_folder(const struct exercise *exercise)
{
    return problem_folder_path(&exercise->folder, "staff");
}

int staff_hash(const struct assignment *assignment, char **hash, struct error *err)
{
    SCOPED_LIST struct list files = {0};
    for (size_t i = 0; i < assignment->exercise_count; i++) {
        SCOPED_FREE char *folder = staff_folder(&assignment->exercises[i]);
        SCOPED_LIST struct list names = {0};
        if (folder_exists(folder) && source_list_files(folder, &names, err))
            return -1;
        for (size_t j = 0; j < names.count; j++)
            list_addf(&files, "%s/%s", folder, names.items[j]);
    }
    uint64_t print = FINGERPRINT_START;
    if (fingerprint_files(&print, &files, err))
        return -1;
    *hash = files.count ? xasprintf("staff-%016" PRIx64, print) : NULL;
    return 0;
}

static int build_staff(const struct worker_env *env, const struct gpu_slot *slot,
                       const struct exercise *exercise, struct binaries *binaries,
                       struct run_result *result, struct error *err)
{
    SCOPED_FREE char *hash = NULL;
    if (staff_hash(env->machine.assignment, &hash, err))
        return -1;
    SCOPED_FREE char *folder = staff_folder(exercise);
    SCOPED_FREE char *name = xasprintf("%s-%s", hash, exercise->name);
    SCOPED_FREE char *kept = worker_env_kept_object(env, name);
    run_result_want_exercise(result, exercise);
    struct origin origin = {.tree = folder, .kept = kept, .is_staff = true};
    struct judging judging = worker_env_judging(env, slot, STAFF_ID);
    if (binaries_build(binaries, &judging, &origin, result, err))
        return -1;
    if (result->detail)
        return error_set(err, "the staff solution in '%s' does not build: %s\n%s", folder,
                         result->detail, buffer_text(&result->build_log));
    return 0;
}

/* The case with the median time has launches, kernels and copies in it, and is quick to repeat. */
static const struct testcase *choose_control(const struct run_result *result)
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

static int build_control(struct control *control, const struct worker_env *env,
                         const struct gpu_slot *slot, const struct control_case *chosen,
                         struct error *err)
{
    const struct assignment *assignment = env->machine.assignment;
    const struct exercise *exercise = chosen->test->exercise;
    SCOPED_RUN_RESULT struct run_result unused = {0};
    run_result_init(&unused, assignment);
    if (build_staff(env, slot, exercise, &control->binaries, &unused, err))
        return -1;
    const char *runner = control->binaries.runners[exercise - assignment->exercises];
    control->plan =
        (struct control_plan){chosen->test, runner, chosen->usual_ms, chosen->tolerance};
    return 0;
}

static int calibrate(const struct worker_env *env, const struct judging *judging,
                     struct run_result *result, struct error *err)
{
    struct control_case chosen = {.test = choose_control(result)};
    SCOPED_CONTROL struct control control = {0};
    if (!chosen.test)
        return 0;
    if (build_control(&control, env, judging->slot, &chosen, err))
        return -1;
    result->control_case = chosen.test;
    return control_calibrate(judging, &control.plan, &result->control_ms, err);
}

/* Leaves the object in the cache. Whatever goes wrong shows again when it is built in earnest. */
static pid_t compile_ahead(const struct worker_env *env, const struct gpu_slot *slot,
                           const struct exercise *exercise, struct run_result *result)
{
    pid_t pid = fork_bound();
    if (pid)
        return pid;
    struct binaries binaries = {0};
    (void)build_staff(env, slot, exercise, &binaries, result, &(struct error){0});
    binaries_free(&binaries);
    _exit(0);
}

int staff_judge(const struct worker_env *env, const struct gpu_slot *slot, int rounds,
                struct run_result *result, struct error *err)
{
    const struct assignment *assignment = env->machine.assignment;
    struct judging judging = worker_env_judging(env, slot, STAFF_ID);
    struct judge_options options = {.rounds = rounds, .wait_for_quiet = true, .analyses = !rounds};
    SCOPED(fork_kill) pid_t ahead = 0;
    for (size_t i = 0; i < assignment->exercise_count; i++) {
        SCOPED_FREE char *folder = staff_folder(&assignment->exercises[i]);
        SCOPED_BINARIES struct binaries binaries = {0};
        if (ahead > 0)
            fork_wait(&ahead);
        if (slot->gpu && i + 1 < assignment->exercise_count)
            ahead = compile_ahead(env, slot, &assignment->exercises[i + 1], result);
        if (folder_exists(folder) &&
            (build_staff(env, slot, &assignment->exercises[i], &binaries, result, err) ||
             judge_cases(&judging, &binaries, &options, result, err)))
            return -1;
    }
    for (size_t i = 0; i < result->case_count; i++) {
        const struct case_result *outcome = &result->cases[i];
        if (verdict_is_failure(outcome->judgement.verdict))
            return error_set(err, "the staff solution fails %s/%s (%s): %s",
                             outcome->test->exercise->name, outcome->test->name,
                             verdict_name(outcome->judgement.verdict), outcome->judgement.detail);
    }
    if (baseline_measure(&judging, result, err))
        return -1;
    return calibrate(env, &judging, result, err);
}

int staff_build_control(struct control *control, const struct worker_env *env,
                        const struct control_case *chosen, struct error *err)
{
    if (!chosen->test)
        return 0;
    SCOPED_SLOT struct gpu_slot slot = {0};
    slot_open(&slot, &env->machine, 0);
    return build_control(control, env, &slot, chosen, err);
}

void control_free(struct control *control)
{
    binaries_free(&control->binaries);
    *control = (struct control){0};
}
