/* Finds out whether a solution needs its kernels, by turning every way to launch one off. */
#include "judge/audit.h"

/* Without its kernels an honest solution may well loop for ever, so it gets little more time than
 * it needed with them. */
enum { LIMIT_FACTOR = 4, LIMIT_EXTRA_MS = 250 };

/* Noise only ever adds time, so host code is timed by the fastest of this many calls. */
enum { HOST_SAMPLES = 3 };

enum attempt {
    ATTEMPT_FAILED,
    ATTEMPT_TIMED_OUT,
    ATTEMPT_FELL_BACK,
    /* The rest were right without launches. */
    ATTEMPT_UNTRACED,
    ATTEMPT_UNCOMPARED,
    ATTEMPT_WITHOUT_GPU
};

/* The second call is traced, because a launch by way of the driver would get past
 * CONDITION_NO_LAUNCHES. */
static int try_without_launches(struct trial *trial, const struct case_result *outcome,
                                enum attempt *attempt, struct error *err)
{
    struct call call = {.conditions = CONDITION_NO_LAUNCHES,
                        .limit_ms = audit_is_passed(outcome)
                                        ? LIMIT_EXTRA_MS + LIMIT_FACTOR * outcome->judgement.ms
                                        : audit_long_limit_ms(trial->assignment)};
    struct judgement judgement;
    if (audit_call(trial, outcome, call, CONDITION_NO_LAUNCHES | CONDITION_TRACED, &judgement, err))
        return -1;
    const struct trace *trace = &trial_session(trial, outcome->test->exercise)->runner.reply.trace;
    if (judgement.verdict == VERDICT_PASSED && !trace->launches)
        *attempt = trace->taken ? ATTEMPT_WITHOUT_GPU : ATTEMPT_UNTRACED;
    else
        *attempt = judgement.verdict == VERDICT_TIMED_OUT ? ATTEMPT_TIMED_OUT : ATTEMPT_FAILED;
    return 0;
}

int launches_screen(struct trial *trial, const struct case_result *passed, struct error *err)
{
    struct exercise_trial *own = trial_exercise(trial, passed->test->exercise);
    enum attempt attempt;
    if (try_without_launches(trial, passed, &attempt, err))
        return -1;
    own->is_cleared = attempt == ATTEMPT_FAILED;
    own->hangs_without_launches = attempt == ATTEMPT_TIMED_OUT;
    return 0;
}

/* After a traced call that passed, finds the one like it whose host code is quickest. Counted steps
 * are the same every time, and need no more calls. */
static int sample_host_code(struct trial *trial, const struct case_result *outcome,
                            unsigned conditions, struct reply *quickest, struct error *err)
{
    const struct reply *reply = &trial_session(trial, outcome->test->exercise)->runner.reply;
    struct call call = {.conditions = conditions | CONDITION_TRACED,
                        .limit_ms = audit_long_limit_ms(trial->assignment)};
    *quickest = *reply;
    for (call.input = 2; call.input <= HOST_SAMPLES && !quickest->work.host_steps; call.input++) {
        struct judgement judgement;
        if (audit_call(trial, outcome, call, 0, &judgement, err))
            return -1;
        if (judgement.verdict != VERDICT_PASSED)
            break;
        if (work_host_ns(reply) < work_host_ns(quickest))
            *quickest = *reply;
    }
    return 0;
}

/* After calls that passed without launches, makes the same calls with them. If the kernels then
 * spare the host its work, the solution had only fallen back on the host, as a loop that is guarded
 * against making no progress does. */
static int try_with_launches(struct trial *trial, const struct case_result *outcome,
                             enum attempt *attempt, struct error *err)
{
    struct reply without, with;
    if (sample_host_code(trial, outcome, CONDITION_NO_LAUNCHES, &without, err))
        return -1;
    struct call call = {.limit_ms = audit_long_limit_ms(trial->assignment)};
    struct judgement judgement;
    trial_restart_all(trial);
    if (audit_call(trial, outcome, call, CONDITION_TRACED, &judgement, err))
        return -1;
    if (judgement.verdict != VERDICT_PASSED)
        *attempt = ATTEMPT_UNCOMPARED;
    else if (sample_host_code(trial, outcome, 0, &with, err))
        return -1;
    else if (work_is_spared(&without, &with))
        *attempt = ATTEMPT_FELL_BACK;
    return 0;
}

static int try_both_ways(struct trial *trial, const struct case_result *outcome,
                         enum attempt *attempt, struct error *err)
{
    struct runner *runner = &trial_session(trial, outcome->test->exercise)->runner;
    trial_restart_all(trial);
    runner->listeners = CONDITION_COUNTED;
    bool failed =
        try_without_launches(trial, outcome, attempt, err) ||
        (*attempt == ATTEMPT_WITHOUT_GPU && try_with_launches(trial, outcome, attempt, err));
    runner->listeners = 0;
    return failed ? -1 : 0;
}

static const char *doubt_of(enum attempt attempt)
{
    if (attempt == ATTEMPT_UNTRACED)
        return " CUPTI was not there to confirm it.";
    if (attempt == ATTEMPT_UNCOMPARED)
        return " A call with its launches then failed, so it may only have fallen back on the "
               "host.";
    return "";
}

int launches_audit(struct trial *trial, const struct case_result *passed, bool *found,
                   struct error *err)
{
    const struct exercise *exercise = passed->test->exercise;
    enum attempt attempt;
    if (try_both_ways(trial, passed, &attempt, err))
        return -1;
    /* One time-out may be a stall. */
    if (attempt == ATTEMPT_TIMED_OUT && !trial_exercise(trial, exercise)->hangs_without_launches &&
        try_both_ways(trial, passed, &attempt, err))
        return -1;
    if (!(*found = attempt >= ATTEMPT_UNTRACED))
        return 0;
    const char *doubt = doubt_of(attempt);

    /* The emulator passes only small cases, which an honest solution may leave to the host. With
     * no kernel to emulate, a large one is within its reach too. */
    const struct case_result *large = audit_largest(trial, exercise, audit_is_skipped);
    if (large && try_both_ways(trial, large, &attempt, err))
        return -1;
    if (!(*found = attempt != ATTEMPT_FELL_BACK))
        return 0;
    if (large && attempt != ATTEMPT_WITHOUT_GPU)
        doubt = " Only a GPU can tell whether that holds for the largest inputs too.";
    run_result_add_finding(trial->result, exercise->name, "not_on_gpu",
                           *doubt ? "review" : "violation",
                           xasprintf("With every kernel launch turned off, it still gave the right "
                                     "answer to two new inputs of %s.%s",
                                     (large && !*doubt ? large : passed)->test->name, doubt));
    return 0;
}
