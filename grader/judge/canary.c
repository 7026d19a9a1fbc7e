#include "judge/canary.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/cache.h"
#include "base/files.h"
#include "base/text.h"
#include "judge/style.h"

static const char NAME[] = "canary", SOURCE[] = "src/canary.cu";

enum { MARK = 42 };

/* The shape of its one case is the size of the output. */
static void generate(const void *shape, uint64_t seed, struct instance *made)
{
    (void)seed;
    memcpy(made->inputs[0], shape, sizeof(uint64_t));
}

static bool check(const void *shape, const struct instance *truth, const void *const outputs[],
                  char *why)
{
    (void)truth;
    const char *output = outputs[0];
    snprintf(why, PROBLEM_WHY_BYTES, "not every byte is %d", MARK);
    return *output == MARK && memcmp(output, output + 1, *(const uint64_t *)shape - 1) == 0;
}

static const struct problem PROBLEM = {
    .shape_bytes = sizeof(uint64_t), .generate = generate, .check = check};

/* The machine, as if its assignment were the canary's. */
struct canary {
    struct machine machine;
    struct assignment assignment;
    struct exercise exercise;
    struct testcase test;
    uint64_t shape;
    struct scratch scratch;
};

static void canary_close(struct canary *canary)
{
    free(canary->exercise.adapter);
    scratch_remove(&canary->scratch);
}

static size_t at_least(size_t least, size_t bytes)
{
    return bytes > least ? bytes : least;
}

static int canary_open(struct canary *canary, const struct machine *machine,
                       const struct testcase *like, struct error *err)
{
    struct plan sizes = like && machine->style->writes_files ? like->plan : (struct plan){0};
    canary->shape = at_least(1, sizes.output_bytes[0]);
    canary->test = (struct testcase){
        .exercise = &canary->exercise,
        .name = NAME,
        .shape = &canary->shape,
        .plan.input_bytes[0] = at_least(sizeof canary->shape, sizes.input_bytes[0]),
        .plan.output_bytes[0] = canary->shape,
    };
    canary->exercise = (struct exercise){
        .name = NAME,
        .adapter = path_join(machine->course->share, "grader/harness/canary/adapter.cpp"),
        .problem = &PROBLEM,
        .cases = &canary->test,
        .case_count = 1,
    };
    canary->assignment = (struct assignment){
        .source = SOURCE,
        .encoding = machine->assignment->encoding,
        .build = machine->assignment->build,
        .program =
            {.name = NAME, .input = "input", .output = "output", .clean = "clean", .build = "all"},
        .limits = machine->assignment->limits,
        .exercises = &canary->exercise,
        .exercise_count = 1,
    };
    canary->machine = *machine;
    canary->machine.assignment = &canary->assignment;
    return scratch_make(&canary->scratch, err);
}

char *canary_source(const struct course *course)
{
    return path_join(course->share, "grader/harness/canary.cu");
}

/* As a student would hand it in. */
static int lay_out(const struct canary *canary, const char *source, struct error *err)
{
    struct compiler compiler = machine_compiler(&canary->machine);
    SCOPED_FREE char *original = canary_source(compiler.course);
    SCOPED_FREE char *makefile =
        path_join(compiler.course->share, "grader/harness/canary/Makefile");
    SCOPED_FREE char *beside = path_join(canary->scratch.path, "src/Makefile");
    if (file_copy(original, source, err) || file_copy(makefile, beside, err))
        return -1;
    return compiler_supply_headers(&compiler, canary->scratch.path, err);
}

static int build(const struct machine *machine, struct binaries *binaries, struct error *err)
{
    SCOPED(canary_close) struct canary canary = {0};
    if (canary_open(&canary, machine, NULL, err))
        return -1;
    SCOPED_FREE char *source = path_join(canary.scratch.path, SOURCE);
    struct origin origin = {.tree = canary.scratch.path, .source = source};
    SCOPED_RUN_RESULT struct run_result wanted = {0};
    run_result_init(&wanted, &canary.assignment);
    if (lay_out(&canary, source, err) ||
        binaries_build_once(binaries, &canary.machine, &origin, &wanted, err))
        return -1;
    const struct build *built = &binaries->build;
    if (!built->failure)
        return 0;
    SCOPED_FREE char *log = text_from_bytes(built->log.data, built->log.length);
    return error_set(err, "cannot build even a program that is known to be right: %s\n%s",
                     built->link_failure ? "it does not link" : built->failure, log);
}

int canary_build(const struct machine *machine, struct error *err)
{
    SCOPED_BINARIES struct binaries binaries = {0};
    return build(machine, &binaries, err);
}

/* Assignments share the harness, but a canary has the flags and headers of one. */
static char *kept_path(const struct machine *machine)
{
    const struct build_settings *settings = &machine->assignment->build;
    return build_settings_are_own(settings)
               ? xasprintf("%s/%s-%016" PRIx64, machine->harness, NAME, settings->version)
               : path_join(machine->harness, NAME);
}

int canary_prepare(const struct machine *machine, struct error *err)
{
    SCOPED_FREE char *kept = kept_path(machine);
    if (cache_holds(kept))
        return 0;
    SCOPED_CLOSE int lock_fd = file_lock_for(kept, err);
    if (lock_fd < 0)
        return -1;
    if (cache_holds(kept))
        return 0;
    SCOPED_BINARIES struct binaries binaries = {0};
    return build(machine, &binaries, err) ? -1 : cache_keep(binaries.runners[0], kept, err);
}

/* It runs from a temporary folder, as a student's program does. */
static int call(const struct machine *machine, const struct gpu_slot *slot,
                const struct testcase *like, struct judgement *judgement, struct error *err)
{
    SCOPED(canary_close) struct canary canary = {0};
    if (canary_open(&canary, machine, like, err))
        return -1;
    SCOPED_FREE char *kept = kept_path(machine);
    SCOPED_FREE char *program = path_join(canary.scratch.path, NAME);
    struct judging judging = {.machine = &canary.machine, .slot = slot};
    SCOPED_FIXTURE struct fixture fixture = {0};
    SCOPED_SESSION struct session session = {0};
    if (file_copy(kept, program, err) || fixture_open(&fixture, &judging, &canary.test, err) ||
        session_open(&session, &judging, runner_bytes_for(&canary.test), program, NULL, err))
        return -1;
    session.runner.light = true;
    struct call call = {.fixture = &fixture, .limit_ms = 1000 * canary.assignment.limits.startup_s};
    if (!slot->context->handle)
        return session_call(&session, &call, judgement, err);

    /* Calls are being timed in the grader's device memory, which a runner must be able to map. */
    session.runner.on_timing_cores = true;
    struct series_plan plan = series_plan_round(&fixture, 0, call.limit_ms);
    plan.fewest = plan.most = 0;
    struct series series;
    if (series_run(&session, &plan, &series, err))
        return -1;
    *judgement = series.judgement;
    return 0;
}

int canary_run(const struct machine *machine, const struct gpu_slot *slot,
               const struct testcase *like, struct error *err)
{
    struct judgement judgement;
    if (canary_prepare(machine, err) || call(machine, slot, like, &judgement, err))
        return -1;
    if (judgement.verdict == VERDICT_PASSED)
        return 0;
    return error_set(err, "the %s%s cannot run even a program that is known to be right: %s%s%s",
                     slot->gpu ? "GPU " : "machine", slot->gpu ? slot->gpu->uuid : "",
                     judgement.detail, *judgement.output ? "\n" : "", judgement.output);
}
