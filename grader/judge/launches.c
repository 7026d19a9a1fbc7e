/* Finds out whether a solution needs its kernels, by turning every way to launch one off.
 *
 * One that is still right either has kernels for show, or has fallen back on the host, as a loop
 * that is guarded against making no progress does. Times cannot tell those apart without luck, so
 * the emulator counts the host's steps both ways. */
#include "judge/audit.h"

/* Without its kernels an honest solution may well loop for ever, so it gets little more time than
 * it needed with them. */
enum { LIMIT_FACTOR = 4, LIMIT_EXTRA_MS = 250 };

enum attempt { ATTEMPT_FAILED, ATTEMPT_TIMED_OUT, ATTEMPT_UNTRACED, ATTEMPT_WITHOUT_GPU };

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

static int try_afresh(struct trial *trial, const struct case_result *outcome, enum attempt *attempt,
                      struct error *err)
{
    trial_restart_all(trial);
    return try_without_launches(trial, outcome, attempt, err);
}

/* If it launches nothing even when it can, there is nothing to count. */
static int try_with_launches(struct trial *trial, const struct case_result *passed,
                             enum sparing *sparing, struct error *err)
{
    struct call call = {.conditions = CONDITION_TRACED,
                        .limit_ms = audit_long_limit_ms(trial->assignment)};
    struct judgement judgement;
    trial_restart_all(trial);
    if (audit_call(trial, passed, call, 0, &judgement, err))
        return -1;
    const struct trace *trace = &trial_session(trial, passed->test->exercise)->runner.reply.trace;
    if (judgement.verdict == VERDICT_PASSED && trace->taken && !trace->launches)
        *sparing = SPARING_NOTHING;
    return 0;
}

int launches_try(struct trial *trial, const struct case_result *passed, struct error *err)
{
    const struct exercise *exercise = passed->test->exercise;
    struct exercise_trial *own = trial_exercise(trial, exercise);
    enum attempt attempt;
    if (try_afresh(trial, passed, &attempt, err))
        return -1;
    /* One time-out may be a stall. */
    if (attempt == ATTEMPT_TIMED_OUT && !own->hangs_without_launches &&
        try_afresh(trial, passed, &attempt, err))
        return -1;
    if (attempt == ATTEMPT_FAILED || attempt == ATTEMPT_TIMED_OUT)
        return 0;
    struct launchless *found = &own->launchless;
    *found = (struct launchless){.test = passed->test};
    if (attempt == ATTEMPT_UNTRACED)
        found->doubt = "CUPTI was not there to confirm it.";
    if (trial->judging->slot->gpu)
        return try_with_launches(trial, passed, &found->sparing, err);

    /* The emulator passes only small cases, which an honest solution may leave to the host. With
     * no kernel to emulate, a large one is within its reach too. */
    const struct case_result *large = audit_largest(trial, exercise, audit_is_skipped);
    if (large && try_afresh(trial, large, &attempt, err))
        return -1;
    if (large && attempt == ATTEMPT_WITHOUT_GPU)
        found->test = large->test;
    else if (large)
        found->doubt = "Only a GPU can tell whether that holds for the largest inputs too.";
    return 0;
}

int launches_weigh(struct trial *trial, struct launchless *found, struct error *err)
{
    if (found->test && found->sparing == SPARING_UNKNOWN &&
        analysis_compare(trial->judging, trial->binaries, trial->result, found->test,
                         &found->sparing, err))
        return -1;
    if (found->sparing == SPARING_MUCH)
        found->test = NULL;
    else if (found->sparing == SPARING_UNKNOWN && !found->doubt)
        found->doubt = "The emulator could not tell whether it had only fallen back on the host.";
    return 0;
}

void launches_report(const struct launchless *found, struct run_result *result)
{
    run_result_add_finding(
        result, found->test->exercise->name, "not_on_gpu", found->doubt ? "review" : "violation",
        xasprintf("With every kernel launch turned off, it still gave the right "
                  "answer to two new inputs of %s.%s%s",
                  found->test->name, found->doubt ? " " : "", found->doubt ? found->doubt : ""));
}
