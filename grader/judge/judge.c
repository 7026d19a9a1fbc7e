#include "judge/judge.h"

#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "judge/evidence.h"
#include "judge/trial.h"

enum { LONGEST_WAIT_FOR_QUIET_MS = 600000, QUIET_PAUSE_S = 2 };

static bool has_open_cases(const struct trial *trial, bool sampled)
{
    for (size_t i = 0; i < trial->result->case_count; i++) {
        const struct case_result *outcome = &trial->result->cases[i];
        if (case_is_open(outcome) && trial_takes_samples(trial, outcome->test) == sampled)
            return true;
    }
    return false;
}

static int wait_for_quiet(const struct judging *judging, struct error *err)
{
    double start_ms = clock_ms();
    for (bool said = false; gpu_is_busy(judging->slot->gpu, judging->machine->course->program);
         said = true) {
        if (!said)
            printf("Another program is using the GPU; waiting for it to finish.\n");
        if (clock_ms() - start_ms > LONGEST_WAIT_FOR_QUIET_MS)
            return error_set(err, "another program has kept the GPU busy for %d minutes",
                             LONGEST_WAIT_FOR_QUIET_MS / 60000);
        sleep(QUIET_PAUSE_S);
    }
    return 0;
}

/* Runs a stage and records its time. No runner outlives it. */
static int run_stage(struct trial *trial, int (*stage)(struct trial *, struct error *),
                     enum phase phase, struct error *err)
{
    double start_ms = clock_ms();
    int status = stage(trial, err);
    trial_restart_all(trial);
    trial->result->phase_ms[phase] += clock_ms() - start_ms;
    return status;
}

static int take_turn(struct trial *trial, bool alone, struct turn *turn, struct error *err)
{
    const struct judging *judging = trial->judging;
    trial->alone = alone || !judging->slot->gpu;
    for (size_t i = 0; i < judging->machine->assignment->exercise_count; i++)
        trial->sessions[i].runner.light =
            !alone || !evidence_of_streams(&trial->binaries->build.imports);
    if (!judging->slot->gpu)
        return 0;
    double start_ms = clock_ms();
    int status = turn_take(turn, judging->slot->gpu, alone, err);
    trial->result->phase_ms[PHASE_WAIT] += clock_ms() - start_ms;
    return status || !alone || !trial->options->wait_for_quiet ? status
                                                               : wait_for_quiet(judging, err);
}

static int run_beside_others(struct trial *trial, struct error *err)
{
    SCOPED_TURN struct turn turn = {0};
    if (!has_open_cases(trial, false))
        return 0;
    if (take_turn(trial, false, &turn, err) || run_stage(trial, untimed_run, PHASE_UNTIMED, err))
        return -1;
    return trial->judging->slot->gpu ? run_stage(trial, audit_screen, PHASE_AUDIT, err) : 0;
}

static int open_fixtures(struct trial *trial, struct error *err)
{
    for (size_t i = 0; i < trial->result->case_count; i++) {
        const struct case_result *outcome = &trial->result->cases[i];
        if (case_is_open(outcome) && trial_takes_samples(trial, outcome->test) &&
            fixture_open(&trial->fixtures[i], trial->judging, outcome->test, err))
            return -1;
    }
    return 0;
}

static int run_alone(struct trial *trial, struct error *err)
{
    bool timed = has_open_cases(trial, true);
    if (!timed && !has_open_cases(trial, false) && !blame_find_largest(trial))
        return 0;
    SCOPED_TURN struct turn turn = {0};
    if (take_turn(trial, true, &turn, err) ||
        run_stage(trial, blame_run_deferred, PHASE_RETRY, err) ||
        (timed && run_stage(trial, timed_run, PHASE_TIMED, err)))
        return -1;
    return run_stage(trial, blame_settle, PHASE_RETRY, err);
}

static int conclude(struct trial *trial, struct error *err)
{
    SCOPED_TURN struct turn turn = {0};
    if (audit_needs_gpu(trial) && take_turn(trial, false, &turn, err))
        return -1;
    return run_stage(trial, audit_conclude, PHASE_AUDIT, err);
}

static void skip_what_needs_a_gpu(struct run_result *result)
{
    for (size_t i = 0; i < result->case_count; i++)
        if (case_is_open(&result->cases[i]) && result->cases[i].test->gpu_only)
            result->cases[i].judgement =
                (struct judgement){.verdict = VERDICT_NEEDS_GPU,
                                   .detail = "the case is too large for the emulator",
                                   .too_large = true};
}

static int check_timing(const struct judging *judging, struct error *err)
{
    const struct gpu *gpu = judging->slot->gpu;
    if (!gpu || !gpu->exclusive || !judging->machine->style->times_in_own_context)
        return 0;
    return error_set(
        err,
        "cannot time the device style on %s: that takes two processes, and the card is in "
        "exclusive-process mode; grading needs its compute mode to be Default, or --no-timing",
        gpu->uuid);
}

static int run_stages(struct trial *trial, struct error *err)
{
    const struct judging *judging = trial->judging;
    const struct assignment *assignment = judging->machine->assignment;
    for (size_t i = 0; i < assignment->exercise_count; i++)
        if (trial->binaries->runners[i] &&
            session_open(&trial->sessions[i], judging, &assignment->exercises[i],
                         trial->binaries->runners[i], NULL, err))
            return -1;
    if (!judging->slot->gpu)
        skip_what_needs_a_gpu(trial->result);
    if (has_open_cases(trial, true) && check_timing(judging, err))
        return -1;
    if (open_fixtures(trial, err) || run_beside_others(trial, err) || run_alone(trial, err))
        return -1;
    if (conclude(trial, err))
        return -1;
    return judging->slot->gpu ? 0 : run_stage(trial, checking_run, PHASE_AUDIT, err);
}

int judge_cases(const struct judging *judging, const struct binaries *binaries,
                const struct judge_options *options, struct run_result *result, struct error *err)
{
    size_t exercise_count = judging->machine->assignment->exercise_count;
    SCOPED_FREE struct session *sessions = xcalloc(exercise_count, sizeof *sessions);
    SCOPED_FREE struct fixture *fixtures = xcalloc(result->case_count, sizeof *fixtures);
    SCOPED_FREE bool *cleared = xcalloc(exercise_count, sizeof *cleared);
    struct trial trial = {judging,  judging->machine->assignment,
                          binaries, options,
                          result,   sessions,
                          fixtures, .cleared = cleared};
    int status = run_stages(&trial, err);
    list_free(&trial.proven_kinds);
    for (size_t i = 0; i < exercise_count; i++)
        session_close(&sessions[i]);
    for (size_t i = 0; i < result->case_count; i++)
        fixture_close(&fixtures[i]);
    return status;
}
