/* The host style: the student's function is linked with the harness and the problem's adapter. One
 * runner serves many calls, whose inputs and outputs lie in the memory that it shares with us. */
#include "judge/host_style.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/clock.h"
#include "course/cases.h"
#include "judge/slope.h"

enum { ENOUGH_MS = 30 };

/* One sample of such a call will do: what disturbs a single call does so by microseconds. */
enum { LONG_CALL_MS = 15 };

/* From this size on, an input is worth waking the cores that are not set aside for timing. */
enum { LARGE_INPUT_BYTES = 12 << 20 };

static const char ONLY_ORDINARY[] =
    "It passes with ordinary vectors and the real cudaMalloc, but fails when timed. Timed calls "
    "get recycled device memory, which is not zero, and pinned vectors, whose cudaMemcpyAsync "
    "really is asynchronous: look for a missing cudaMemset or a missing wait.";

static bool is_wanted(const struct run_result *result, const struct exercise *exercise)
{
    const struct case_result *cases = run_result_cases_of(result, exercise);
    for (size_t i = 0; i < exercise->case_count; i++)
        if (cases[i].wanted)
            return true;
    return false;
}

static int link_runners(struct binaries *binaries, const struct compiler *compiler,
                        const struct run_result *result, struct error *err)
{
    bool any = false;
    for (size_t i = 0; i < binaries->runner_count; i++) {
        const struct exercise *exercise = &compiler->assignment->exercises[i];
        if (!is_wanted(result, exercise))
            continue;
        if (build_link(&binaries->build, compiler, exercise, &binaries->runners[i], err))
            return -1;
        any |= binaries->runners[i] != NULL;
    }
    if (!any && binaries->build.link_failure)
        binaries->build.failure = xstrdup(binaries->build.link_failure);
    return 0;
}

int host_style_build(struct binaries *binaries, const struct compiler *compiler,
                     const struct origin *origin, const struct run_result *result,
                     struct error *err)
{
    if (build_compile(&binaries->build, compiler, origin->tree, origin->source, origin->kept, err))
        return -1;
    return binaries->build.failure ? 0 : link_runners(binaries, compiler, result, err);
}

void host_style_add_command(struct list *argv, const struct assignment *assignment,
                            const char *program)
{
    (void)assignment;
    list_add(argv, program);
}

enum { POISON = 0xFF, SPOTS = 32, SPOT_BYTES = 32 };

/* A few spots of each output, as they were the moment that the clock stopped. Threads are stopped
 * only a little later, and copies in flight not at all: what they still write is late. */
struct snapshot {
    const char *spots[PROBLEM_MAX_BUFFERS * SPOTS];
    char seen[PROBLEM_MAX_BUFFERS * SPOTS][SPOT_BYTES];
    size_t count;
};

/* Buffers are padded, so a spot may reach past the end of one. */
static void snapshot_choose_spots(struct snapshot *snapshot, const char *output, size_t bytes)
{
    uint64_t state = (uint64_t)(clock_ms() * 1e6);
    for (size_t i = 0; bytes && i < SPOTS; i++) {
        state = state * UINT64_C(6364136223846793005) + 1;
        size_t at = i ? (state >> 24) % bytes : bytes - 1;
        snapshot->spots[snapshot->count++] = output + at - at % SPOT_BYTES;
    }
}

static void snapshot_take(void *context)
{
    struct snapshot *snapshot = context;
    for (size_t i = 0; i < snapshot->count; i++)
        memcpy(snapshot->seen[i], snapshot->spots[i], SPOT_BYTES);
}

static bool snapshot_still_holds(const struct snapshot *snapshot)
{
    for (size_t i = 0; i < snapshot->count; i++)
        if (memcmp(snapshot->seen[i], snapshot->spots[i], SPOT_BYTES) != 0)
            return false;
    return true;
}

static bool is_right(const struct session *session, const struct fixture *fixture,
                     const struct snapshot *snapshot, char *why, char *remark)
{
    const void *outputs[PROBLEM_MAX_BUFFERS];
    for (int i = 0; i < PROBLEM_MAX_BUFFERS; i++) {
        const struct span *span = &session->request.outputs[i];
        uint64_t bytes = session->runner.reply.output_bytes[i];
        outputs[i] = session->runner.memory + span->offset;
        if (bytes != span->bytes) {
            snprintf(why, PROBLEM_WHY_BYTES,
                     "the output vector was left with %" PRIu64 " bytes, expected %" PRIu64, bytes,
                     span->bytes);
            return false;
        }
    }
    fixture_remark(fixture, outputs, remark);
    if (!fixture_check(fixture, outputs, why))
        return false;
    snprintf(why, PROBLEM_WHY_BYTES, "%s", VERDICT_LATE_OUTPUT);
    return snapshot_still_holds(snapshot);
}

int host_style_call(struct session *session, const struct call *call, struct judgement *judgement,
                    struct error *err)
{
    struct runner *runner = &session->runner;
    const struct request *request = &session->request;
    struct snapshot snapshot = {.count = 0};
    void *inputs[PROBLEM_MAX_BUFFERS];
    if (runner->on_timing_cores && testcase_input_bytes(call->fixture->test) >= LARGE_INPUT_BYTES)
        cores_move_to(&runner->judging->slot->cores.all);
    for (int i = 0; i < PROBLEM_MAX_BUFFERS; i++) {
        char *output = runner->memory + request->outputs[i].offset;
        inputs[i] = runner->memory + request->inputs[i].offset;
        memset(output, POISON, request->outputs[i].bytes);
        snapshot_choose_spots(&snapshot, output, request->outputs[i].bytes);
    }
    if (!call->is_repeat && fixture_write(call->fixture, call->input, inputs, err))
        return -1;
    const struct plan *plan = &call->fixture->test->plan;
    for (int i = 0; i < PROBLEM_MAX_BUFFERS; i++)
        if (plan->starts_as[i])
            memcpy(runner->memory + request->outputs[i].offset, inputs[plan->starts_as[i] - 1],
                   plan->output_bytes[i]);
    struct clock_hooks hooks = {.at_answer = snapshot_take, .context = &snapshot};
    if (session_time_call(session, call, hooks, err))
        return -1;

    char why[PROBLEM_WHY_BYTES] = "";
    struct observation seen = session_observe(session);
    if (runner->alive && !call->is_repeat &&
        !is_right(session, call->fixture, &snapshot, why, judgement->remark))
        seen.mistake = why;
    verdict_decide(&seen, judgement);
    return 0;
}

/* The fastest call says how long the calls are, since any other may have stalled. */
static bool wants_more(const struct session *session, const struct series_plan *plan,
                       const struct series *series, double spent_ms)
{
    if (series->judgement.verdict != VERDICT_PASSED || series->count >= plan->most)
        return false;
    if (series->count < plan->fewest)
        return true;
    return session->fastest_ms < LONG_CALL_MS && (series->count < 3 || spent_ms < ENOUGH_MS);
}

int host_style_run_series(struct session *session, const struct series_plan *plan,
                          struct series *series, struct error *err)
{
    if (plan->call.fixture->test->plan.steps)
        return slope_run(session, plan, series, err);
    struct call call = plan->call;
    struct judgement *judgement = &series->judgement;
    series->count = 0;
    if (session_call(session, &call, judgement, err))
        return -1;
    for (double start_ms = clock_ms(); wants_more(session, plan, series, clock_ms() - start_ms);) {
        call.input++;
        call.limit_ms = plan->later_limit_ms;
        call.is_repeat = plan->is_trusted;
        if (session_call(session, &call, judgement, err))
            return -1;
        series->ms[series->count++] = judgement->ms;
    }
    if (verdict_is_failure(judgement->verdict) && series->count)
        series_name_call(series, series->count + 1);
    return 0;
}

const struct call_style HOST_STYLE = {
    .harness = HOST_STYLE_HARNESS,
    .build = host_style_build,
    .add_command = host_style_add_command,
    .call = host_style_call,
    .run_series = host_style_run_series,
    .early_end = " before the function returned",
    .only_ordinary = ONLY_ORDINARY,
    .control_slack_ms = 0.25,
    .has_timed_condition = true,
    .imports_show_kernels = true,
    .idleness_is_evidence = true,
};
