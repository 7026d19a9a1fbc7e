/* The device style: the student's function gets device pointers.
 *
 * Where only the answer matters, a call is made as in the host style, and the harness copies the
 * buffers to the device and back. For samples the grader does that itself, off the clock: batch.h
 * has the memory, and gpu/gate.h the way in which the clock starts. */
#include "judge/host_style.h"

#include <math.h>

#include "base/clock.h"
#include "judge/batch.h"

/* In a call of this length the clock's own cost is lost, so it can be timed singly. */
enum { LONG_CALL_MS = 10 };

/* A round takes no further sample once it has spent this on them, mostly on inputs and checks. */
enum { ENOUGH_MS = 40 };

/* But a hiccup of 20 us would decide a round of one sample that is shorter than this. */
enum { SHORT_SAMPLE_MS = 2, FEWEST_SHORT_SAMPLES = 3 };

/* The look at the spots takes an unsteady time, mostly less than this. What it takes beyond is on
 * the clock, since a runner that answers early could also hold it up. */
static const double FREE_LOOK_MS = 0.025;

static const char ONLY_ORDINARY[] =
    "It passes when each call is made on its own, but fails when timed. Timed calls follow each "
    "other with no wait, their buffers are neighbours, and cudaMalloc gives them recycled memory, "
    "which is not zero: look for a missing cudaMemset, a missing wait or an access out of bounds.";

struct sampling {
    struct batch *batch;
    double end_ms;
};

static double start_clock(void *context, const struct child *runner)
{
    struct sampling *sampling = context;
    /* The first look from this core is a slow one. */
    batch_look(sampling->batch);
    gate_shut(&sampling->batch->gate, sampling->batch->device);
    child_thaw(runner);
    return gate_open(&sampling->batch->gate);
}

static void stop_clock(void *context)
{
    struct sampling *sampling = context;
    double answered_ms = clock_ms();
    batch_look(sampling->batch);
    sampling->end_ms = fmax(answered_ms, clock_ms() - FREE_LOOK_MS);
}

static int call_batch(struct session *session, const struct call *call, struct judgement *judgement,
                      struct error *err)
{
    struct runner *runner = &session->runner;
    struct sampling sampling = {.batch = call->batch};
    struct clock_hooks hooks = {start_clock, stop_clock, &sampling};
    if (batch_reset(call->batch, err) || session_time_call(session, call, hooks, err))
        return -1;
    cores_move_to(&runner->judging->slot->cores.all);

    /* What a kernel's crash does to our own context is no fault of the machine's. */
    char why[PROBLEM_WHY_BYTES];
    struct observation seen = session_observe(session);
    if (runner->alive && !runner->reply.broken) {
        if (gate_time_ms(&call->batch->gate, sampling.end_ms, &runner->ms, err) ||
            batch_check(call->batch, why, judgement->remark, err))
            return -1;
        runner->ms /= call->batch->shared.calls;
        seen.mistake = call->batch->wrong < 0 ? NULL : why;
    }
    verdict_decide(&seen, judgement);
    return 0;
}

static int call_function(struct session *session, const struct call *call,
                         struct judgement *judgement, struct error *err)
{
    return (call->batch ? call_batch : host_style_call)(session, call, judgement, err);
}

/* Makes that many calls, on the inputs that follow the *made which the series has used. */
static int take_sample(struct session *session, const struct series_plan *plan, struct batch *batch,
                       int calls, int *made, struct series *series, struct error *err)
{
    struct call call = plan->call;
    call.batch = batch;
    if (*made)
        call.limit_ms = plan->later_limit_ms + 4.0 * LONG_CALL_MS * (calls - 1);
    if (plan->is_trusted && (int)batch->shared.calls == calls)
        batch->distinct = 0;
    else if (batch_make_inputs(batch, call.input + *made, calls, plan->is_trusted ? 1 : calls, err))
        return -1;
    batch->wrong = -1;
    if (session_call(session, &call, &series->judgement, err))
        return -1;
    bool names_a_call = batch->wrong >= 0;
    *made += names_a_call ? batch->wrong + 1 : calls;
    if (names_a_call && *made > 1)
        series_name_call(series, *made);
    return 0;
}

static bool wants_more(const struct series_plan *plan, const struct series *series,
                       double sample_ms, double spent_ms)
{
    if (series->judgement.verdict != VERDICT_PASSED || series->count >= plan->most)
        return false;
    return series->count < plan->fewest || spent_ms < ENOUGH_MS ||
           (series->count < FEWEST_SHORT_SAMPLES && sample_ms < SHORT_SAMPLE_MS);
}

/* Calls are timed singly if they are long, and a batch of them would come near the time limit. */
static int take_samples(struct session *session, const struct series_plan *plan,
                        struct batch *batch, struct series *series, struct error *err)
{
    const struct judgement *judgement = &series->judgement;
    double long_ms = fmax(LONG_CALL_MS, plan->later_limit_ms / (8.0 * batch->size));
    int made = 0;
    if (take_sample(session, plan, batch, 1, &made, series, err))
        return -1;
    double start_ms = clock_ms();
    int calls = judgement->ms < long_ms ? batch->size : 1;
    while (wants_more(plan, series, calls * session->fastest_ms, clock_ms() - start_ms) &&
           (plan->is_trusted || made + calls <= SERIES_MOST_INPUTS)) {
        if (take_sample(session, plan, batch, calls, &made, series, err))
            return -1;
        series->ms[series->count++] = judgement->ms;
        /* The call that warms up may have been long only because it was the first. */
        if (calls < batch->size && judgement->verdict == VERDICT_PASSED &&
            judgement->ms < long_ms) {
            calls = batch->size;
            series->count = 0;
        }
    }
    series->inputs_passed_over = made - 1 - series->count;
    return 0;
}

static int run_series(struct session *session, const struct series_plan *plan,
                      struct series *series, struct error *err)
{
    const struct fixture *fixture = plan->call.fixture;
    const struct cores *cores = &fixture->judging->slot->cores;
    if (fixture->test->plan.steps)
        return error_set(err, "%s is ranked by a slope, which the device style cannot do",
                         fixture->test->exercise->name);
    if (!session->runner.on_timing_cores || !(plan->call.conditions & CONDITION_TIMED))
        return host_style_run_series(session, plan, series, err);

    *series = (struct series){0};
    SCOPED_BATCH struct batch batch = {0};
    cores_move_to(&cores->all);
    int status = batch_open(&batch, fixture, err) ||
                 take_samples(session, plan, &batch, series, err) || session_let_go(session, err);
    cores_move_to(&cores->timing);
    return status ? -1 : 0;
}

const struct call_style DEVICE_STYLE = {
    .harness = HOST_STYLE_HARNESS,
    .build = host_style_build,
    .add_command = host_style_add_command,
    .call = call_function,
    .run_series = run_series,
    .early_end = " before the function returned",
    .only_ordinary = ONLY_ORDINARY,
    .conditions = CONDITION_ON_DEVICE,
    .has_timed_condition = true,
    .times_in_own_context = true,
    .imports_show_kernels = true,
    .idleness_is_evidence = true,
};
