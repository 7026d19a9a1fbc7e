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

static int wait_for_quiet(const struct station *station, struct error *err)
{
    double start_ms = clock_ms();
    for (bool said = false; gpu_is_busy(station->gpu, station->course->program); said = true) {
        if (!said)
            printf("Another program is using the GPU; waiting for it to finish.\n");
        if (clock_ms() - start_ms > LONGEST_WAIT_FOR_QUIET_MS)
            return error_set(err, "another program has kept the GPU busy for %d minutes",
                             LONGEST_WAIT_FOR_QUIET_MS / 60000);
        sleep(QUIET_PAUSE_S);
    }
    return 0;
}

/* Runs a stage and books its time. No runner outlives it. */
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
    const struct station *station = trial->station;
    trial->alone = alone || !station->gpu;
    for (size_t i = 0; i < station->assignment->exercise_count; i++)
        trial->sessions[i].runner.light =
            !alone || !evidence_of_streams(&trial->entry->build.imports);
    if (!station->gpu)
        return 0;
    double start_ms = clock_ms();
    int status = turn_take(turn, station->gpu, alone, err);
    trial->result->phase_ms[PHASE_WAIT] += clock_ms() - start_ms;
    return status || !alone || !trial->options->wait_for_quiet ? status
                                                               : wait_for_quiet(station, err);
}

/* A GPU that breaks makes programs fail in every way, but not just by a wrong number. */
static bool could_be_the_gpu(const struct result *result)
{
    return result_count_failures(result) >
           result_count(result, VERDICT_WRONG_ANSWER) + result_count(result, VERDICT_NOT_BUILT);
}

static int run_beside_others(struct trial *trial, struct error *err)
{
    SCOPED_TURN struct turn turn = {0};
    if (!has_open_cases(trial, false))
        return 0;
    if (take_turn(trial, false, &turn, err) || run_stage(trial, untimed_run, PHASE_UNTIMED, err))
        return -1;
    return trial->station->gpu ? run_stage(trial, audit_screen, PHASE_AUDIT, err) : 0;
}

static int open_fixtures(struct trial *trial, struct error *err)
{
    for (size_t i = 0; i < trial->result->case_count; i++) {
        const struct case_result *outcome = &trial->result->cases[i];
        if (case_is_open(outcome) && trial_takes_samples(trial, outcome->test) &&
            fixture_open(&trial->fixtures[i], trial->station, outcome->test, err))
            return -1;
    }
    return 0;
}

static int run_alone(struct trial *trial, struct error *err)
{
    bool timed = has_open_cases(trial, true);
    if (!timed && !has_open_cases(trial, false) && !could_be_the_gpu(trial->result))
        return 0;
    SCOPED_TURN struct turn turn = {0};
    if (take_turn(trial, true, &turn, err) || run_stage(trial, untimed_run, PHASE_RETRY, err) ||
        (timed && run_stage(trial, timed_run, PHASE_TIMED, err)))
        return -1;
    return could_be_the_gpu(trial->result) ? station_check_gpu(trial->station, err) : 0;
}

static int conclude(struct trial *trial, struct error *err)
{
    SCOPED_TURN struct turn turn = {0};
    if (audit_needs_gpu(trial) && take_turn(trial, false, &turn, err))
        return -1;
    return run_stage(trial, audit_conclude, PHASE_AUDIT, err);
}

static void skip_what_needs_a_gpu(struct result *result)
{
    for (size_t i = 0; i < result->case_count; i++)
        if (case_is_open(&result->cases[i]) && result->cases[i].test->gpu_only)
            result->cases[i].judgement = (struct judgement){
                .verdict = VERDICT_NEEDS_GPU, .detail = "the case is too large for the emulator"};
}

static int run_stages(struct trial *trial, struct error *err)
{
    const struct station *station = trial->station;
    const struct assignment *assignment = station->assignment;
    for (size_t i = 0; i < assignment->exercise_count; i++)
        if (trial->entry->runners[i] &&
            session_open(&trial->sessions[i], station, &assignment->exercises[i],
                         trial->entry->runners[i], NULL, err))
            return -1;
    if (!station->gpu)
        skip_what_needs_a_gpu(trial->result);
    if (open_fixtures(trial, err) || run_beside_others(trial, err) || run_alone(trial, err))
        return -1;
    return conclude(trial, err);
}

int judge_entry(const struct station *station, const struct entry *entry,
                const struct judge_options *options, struct result *result, struct error *err)
{
    size_t exercise_count = station->assignment->exercise_count;
    SCOPED_FREE struct session *sessions = xcalloc(exercise_count, sizeof *sessions);
    SCOPED_FREE struct fixture *fixtures = xcalloc(result->case_count, sizeof *fixtures);
    SCOPED_FREE bool *cleared = xcalloc(exercise_count, sizeof *cleared);
    struct trial trial = {station, entry, options, result, sessions, fixtures, false, cleared};
    int status = run_stages(&trial, err);
    for (size_t i = 0; i < exercise_count; i++)
        session_close(&sessions[i]);
    for (size_t i = 0; i < result->case_count; i++)
        fixture_close(&fixtures[i]);
    return status;
}
