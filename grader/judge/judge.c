#include "judge/judge.h"

#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "judge/evidence.h"
#include "judge/trial.h"

enum { LONGEST_WAIT_FOR_QUIET_MS = 600000, QUIET_PAUSE_S = 2 };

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
    trial->failures_ms = 0;
    int status = stage(trial, err);
    trial_restart_all(trial);
    double moved_ms = phase == PHASE_TIMED ? trial->failures_ms : 0;
    trial->result->phase_ms[phase] += clock_ms() - start_ms - moved_ms;
    trial->result->phase_ms[PHASE_RETRY] += moved_ms;
    return status;
}

static int take_turn(struct trial *trial, bool alone, struct turn *turn, struct error *err)
{
    const struct judging *judging = trial->judging;
    trial->alone = alone || !judging->slot->gpu;
    for (size_t i = 0; i < judging->machine->assignment->exercise_count; i++)
        trial->exercises[i].session.runner.light =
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
    if (!trial_has_open_cases(trial, false))
        return 0;
    return take_turn(trial, false, &turn, err) ? -1
                                               : run_stage(trial, untimed_run, PHASE_UNTIMED, err);
}

/* Whatever needs no GPU is done ahead of the turns. */
static int prepare_timing(struct trial *trial, struct error *err)
{
    if (!trial_has_open_cases(trial, true))
        return 0;
    for (size_t i = 0; i < trial->result->case_count; i++) {
        const struct case_result *outcome = &trial->result->cases[i];
        if (case_is_open(outcome) && trial_takes_samples(trial, outcome->test) &&
            fixture_open(&trial->fixtures[i], trial->judging, outcome->test, err))
            return -1;
    }
    for (size_t i = 0; i < trial->assignment->exercise_count; i++)
        if (trial->binaries->runners[i])
            runner_wipe_memory(&trial->exercises[i].session.runner);
    return drift_monitor_open(&trial->monitor, trial->judging, trial->options->control,
                              trial->result, err);
}

/* The timed cases come first, so that their twins can share their time-outs. */
static int run_alone(struct trial *trial, struct error *err)
{
    bool timed = trial_has_open_cases(trial, true);
    if (!timed && !trial_has_open_cases(trial, false) && !blame_find_largest(trial))
        return 0;
    SCOPED_TURN struct turn turn = {0};
    if (take_turn(trial, true, &turn, err) ||
        run_stage(trial, blame_clear_machine, PHASE_RETRY, err) ||
        (timed && run_stage(trial, timed_run, PHASE_TIMED, err)) ||
        run_stage(trial, blame_run_deferred, PHASE_RETRY, err))
        return -1;
    return run_stage(trial, blame_settle, PHASE_RETRY, err);
}

static int finish_analysis(struct trial *trial, struct error *err)
{
    return analysis_finish(&trial->analysis, trial->judging, trial->binaries, trial->result, err);
}

static int try_suspects(struct trial *trial, struct error *err)
{
    SCOPED_TURN struct turn turn = {0};
    if (!audit_has_suspects(trial))
        return 0;
    return take_turn(trial, false, &turn, err)
               ? -1
               : run_stage(trial, audit_try_suspects, PHASE_AUDIT, err);
}

static int conclude(struct trial *trial, struct error *err)
{
    SCOPED_TURN struct turn turn = {0};
    if (run_stage(trial, finish_analysis, PHASE_AUDIT, err) || try_suspects(trial, err) ||
        run_stage(trial, audit_weigh_suspects, PHASE_AUDIT, err) ||
        (audit_needs_trace(trial) && take_turn(trial, audit_times_kernels(trial), &turn, err)))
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
    if (trial->options->analyses &&
        analysis_start(&trial->analysis, judging, trial->binaries, trial->result, err))
        return -1;
    for (size_t i = 0; i < assignment->exercise_count; i++)
        if (trial->binaries->runners[i] &&
            session_open(&trial->exercises[i].session, judging,
                         run_result_runner_bytes(trial->result, &assignment->exercises[i]),
                         trial->binaries->runners[i], NULL, err))
            return -1;
    if (!judging->slot->gpu)
        skip_what_needs_a_gpu(trial->result);
    if (trial_has_open_cases(trial, true) && check_timing(judging, err))
        return -1;
    if (prepare_timing(trial, err) || run_beside_others(trial, err) || run_alone(trial, err))
        return -1;
    timed_unrank_twins(trial);
    return conclude(trial, err);
}

int judge_cases(const struct judging *judging, const struct binaries *binaries,
                const struct judge_options *options, struct run_result *result, struct error *err)
{
    const struct assignment *assignment = judging->machine->assignment;
    SCOPED_FREE struct exercise_trial *exercises =
        xcalloc(assignment->exercise_count, sizeof *exercises);
    SCOPED_FREE struct fixture *fixtures = xcalloc(result->case_count, sizeof *fixtures);
    struct long_calls unheeded = {0};
    struct trial trial = {
        judging,  assignment,
        binaries, options,
        result,   exercises,
        fixtures, .long_calls = options->long_calls ? options->long_calls : &unheeded};
    int status = run_stages(&trial, err);
    analysis_close(&trial.analysis);
    drift_monitor_close(&trial.monitor);
    list_free(&trial.proven_kinds);
    for (size_t i = 0; i < assignment->exercise_count; i++) {
        session_close(&exercises[i].session);
        free(exercises[i].past);
    }
    for (size_t i = 0; i < result->case_count; i++)
        fixture_close(&fixtures[i]);
    return status;
}
