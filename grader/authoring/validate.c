#include "authoring/validate.h"

#include <stdio.h>

#include "authoring/constants.h"
#include "authoring/expected.h"
#include "authoring/oracle_faults.h"
#include "base/files.h"
#include "base/text.h"
#include "dispatch/samples.h"
#include "dispatch/staff.h"
#include "gradebook/arrivals.h"
#include "handout/rehearsal.h"

#define STARTER_ID "00000000"

struct validation {
    struct grading grading;
    struct worker_env env;
    struct gpu_slot slot;
    struct list samples; /* their folders */
};

static void validation_close(struct validation *validation)
{
    slot_close(&validation->slot);
    worker_env_close(&validation->env);
    list_free(&validation->samples);
}

static int try_case(const struct judging *judging, const struct testcase *test,
                    struct list *complaints, struct error *err)
{
    SCOPED_BUFFERS struct buffers room = {0};
    SCOPED_FIXTURE struct fixture fixture = {0};
    if (buffers_open(&room, &test->plan, err) || fixture_open(&fixture, judging, test, err) ||
        fixture_write(&fixture, 0, room.inputs, err) || oracle_faults_find_race(&fixture, err))
        return -1;
    if (!test->trivial)
        constants_try(&fixture, &room, complaints);
    return 0;
}

static int check_constants(struct validation *validation, struct list *complaints,
                           struct error *err)
{
    const struct assignment *assignment = validation->grading.assignment;
    struct judging judging = worker_env_judging(&validation->env, &validation->slot, STAFF_ID);
    for (size_t i = 0; i < assignment->exercise_count; i++)
        for (size_t j = 0; j < assignment->exercises[i].case_count; j++) {
            const struct testcase *test = &assignment->exercises[i].cases[j];
            oracle_faults_watch(test);
            int status = try_case(&judging, test, complaints, err);
            oracle_faults_watch(NULL);
            if (status)
                return -1;
        }
    return 0;
}

static void note_unproven(const struct run_result *result, struct list *complaints)
{
    for (size_t i = 0; i < result->case_count; i++) {
        const struct testcase *test = result->cases[i].test;
        const struct judgement *judgement = &result->cases[i].judgement;
        bool is_first = test == test->exercise->cases;
        if (judgement->verdict == VERDICT_NONE && is_first)
            list_addf(complaints, "there is no staff solution in '%s/staff'",
                      test->exercise->folder.layers.items[0]);
        else if (judgement->verdict == VERDICT_NEEDS_GPU && !test->gpu_only)
            list_addf(complaints, "%s/%s should say gpu_only = yes: %s", test->exercise->name,
                      test->name, judgement->detail);
    }
    for (size_t i = 0; i < result->finding_count; i++)
        if (text_equal(result->findings[i].severity, "violation"))
            list_addf(complaints, "it breaks a rule in %s: %s", result->findings[i].problem,
                      result->findings[i].detail);
}

static int check_staff(struct validation *validation, struct list *complaints, struct error *err)
{
    const struct assignment *assignment = validation->grading.assignment;
    for (size_t i = 0; i < assignment->exercise_count; i++)
        if (!assignment->exercises[i].case_count)
            list_addf(complaints, "%s has no case", assignment->exercises[i].name);
    SCOPED_RUN_RESULT struct run_result result = {0};
    run_result_init(&result, assignment);
    if (staff_judge(&validation->env, &validation->slot, 0, &result, err))
        list_add(complaints, err->text);
    else
        note_unproven(&result, complaints);
    /* Students will learn from it, but its verdicts stand. */
    for (size_t i = 0; i < result.mistake_count; i++)
        printf("%-8sa check reports the staff solution of %s: %s\n", "note",
               result.mistakes[i].test->exercise->name, result.mistakes[i].reported.text);
    return 0;
}

/* Packs the samples, if there are any, and puts the starter among them. Returns their folder. */
static char *gather_class(struct validation *validation, struct error *err)
{
    const struct course *course = validation->grading.course;
    const char *name = validation->grading.assignment->name;
    const char *results = validation->grading.results->path;
    SCOPED_FREE char *examples = course_find(course, "submissions/examples", name, err);
    SCOPED_LIST struct list paths = {0};
    if (examples)
        folder_match(examples, "*", &paths);
    for (size_t i = 0; i < paths.count; i++)
        if (folder_exists(paths.items[i]))
            list_add(&validation->samples, paths.items[i]);

    SCOPED_FREE char *starter = course_find(course, "kernels", name, err);
    if (!starter)
        return NULL;
    SCOPED_FREE char *class =
        examples ? samples_pack(course, name, results, err) : path_join(results, "packed");
    SCOPED_FREE char *copy = class ? path_join(class, STARTER_ID "-Starter") : NULL;
    return !copy || folder_copy(starter, copy, err) ? NULL : xstrdup(class);
}

static int grade_class(struct validation *validation, struct error *err)
{
    const struct grading *grading = &validation->grading;
    SCOPED_FREE char *class = gather_class(validation, err);
    struct gradebook gradebook = grading_gradebook(grading);
    struct arrival arrival = {.submissions = class, .jail = grading->jail};
    if (!class || arrivals_take(&gradebook, &arrival, err))
        return -1;
    arrivals_report(grading->results->store);
    return grading_run(grading, err);
}

static int check_starter(struct validation *validation, struct list *complaints, struct error *err)
{
    if (grade_class(validation, err))
        return -1;
    struct store *store = validation->grading.results->store;
    SCOPED_QUERY struct query *grade =
        store_query(store, "sample_grade", BIND("student_id", STARTER_ID));
    if (query_next(grade) && !text_equal(query_text(grade, "status"), "graded"))
        list_addf(complaints, "it does not build (`make selfcheck` shows why): %s",
                  query_text(grade, "detail"));
    SCOPED_QUERY struct query *passed =
        store_query(store, "sample_scoring_passes", BIND("student_id", STARTER_ID));
    while (query_next(passed))
        list_addf(complaints, "it passes %s", query_text(passed, "name"));
    return store_check(store, err);
}

static int check_samples(struct validation *validation, struct list *complaints, struct error *err)
{
    const struct grading *grading = &validation->grading;
    return expected_compare(grading->results->store, grading->assignment, &validation->samples,
                            complaints, err);
}

static int check_handout(struct validation *validation, struct list *complaints, struct error *err)
{
    struct compiler compiler = machine_compiler(&validation->env.machine);
    return rehearsal_run(&compiler, complaints, err);
}

/* Settings that are valid, but promise what the cases cannot keep. */
static void note_missing_cases(const struct exercise *exercise, bool gpu_rules)
{
    bool has_audit = false, has_ranked = false, has_hidden = false;
    for (size_t i = 0; i < exercise->case_count; i++) {
        has_audit |= exercise->cases[i].audit;
        has_ranked |= exercise->cases[i].ranked;
        has_hidden |= exercise->cases[i].hidden;
    }
    if (!has_hidden)
        printf("%-8s%s has no hidden case, so remembered answers would pass\n", "note",
               exercise->name);
    if (gpu_rules && !has_audit && !list_has(&exercise->allowed, "not_on_gpu"))
        printf("%-8sno case of %s says audit = yes, so work on the host may go unnoticed\n", "note",
               exercise->name);
    if (exercise->bonus > 0 && !has_ranked)
        printf("%-8snobody can earn the bonus of %s: no hidden case is timed and ranked\n", "note",
               exercise->name);
}

/* Each check rests on those before it, so the first to fail is the last to run. */
static const struct {
    const char *claim;
    int (*run)(struct validation *validation, struct list *complaints, struct error *err);
} CHECKS[] = {
    {"no constant or untouched output earns points", check_constants},
    {"the staff solution passes", check_staff},
    {"the starter builds and earns no points", check_starter},
    {"each sample gets what its expected.ini states", check_samples},
    {"the unpacked handout builds, and checks its starter", check_handout},
};

int validate_assignment(const struct grading *grading, bool no_handout, struct error *err)
{
    SCOPED(validation_close) struct validation validation = {.grading = *grading};
    struct worker_env *env = &validation.env;
    if (worker_env_open(env, grading->course, grading->assignment, grading->results->path,
                        grading->backend, grading->jail, err) ||
        secret_make(grading->results->path, err) || worker_env_prepare(env, err))
        return -1;
    slot_open(&validation.slot, &env->machine, 0);
    validation.grading.backend = backend_name(env->machine.toolkit.backend);
    for (size_t i = 0; i < COUNT(CHECKS); i++) {
        SCOPED_LIST struct list complaints = {0};
        if (no_handout && CHECKS[i].run == check_handout)
            continue;
        if (CHECKS[i].run(&validation, &complaints, err))
            return -1;
        printf("%-8s%s\n", complaints.count ? "FAILED" : "ok", CHECKS[i].claim);
        for (size_t j = 0; j < complaints.count; j++)
            printf("        %s\n", complaints.items[j]);
        if (complaints.count)
            return 1;
    }
    for (size_t i = 0; i < grading->assignment->exercise_count; i++)
        note_missing_cases(&grading->assignment->exercises[i], grading->assignment->gpu_rules);
    printf("\n%s is valid, with %zu sample%s%s.\n", grading->assignment->name,
           validation.samples.count, text_plural(validation.samples.count),
           validation.slot.gpu ? "" : ", as far as the emulator goes: validate on a GPU too");
    return 0;
}
