#include "judge/judge.h"

#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "judge/trial.h"

enum { LONGEST_WAIT_FOR_QUIET_MS = 600000, QUIET_PAUSE_S = 2 };

static bool has_open_cases(const struct trial *trial, bool timed)
{
    for (size_t i = 0; i < trial->result->case_count; i++)
        if (case_is_open(&trial->result->cases[i]) && trial->result->cases[i].test->timed == timed)
            return true;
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
static int run_stage(struct trial *trial, enum phase phase, struct error *err)
{
    double start_ms = clock_ms();
    int status = phase == PHASE_TIMED   ? timed_run(trial, err)
                 : phase == PHASE_AUDIT ? audit_run(trial, err)
                                        : untimed_run(trial, phase == PHASE_RETRY, err);
    trial_restart_all(trial);
    trial->result->phase_ms[phase] += clock_ms() - start_ms;
    return status;
}

static int take_turn(struct trial *trial, bool alone, int *turn, struct error *err)
{
    const struct station *station = trial->station;
    if (!station->gpu)
        return 0;
    double start_ms = clock_ms();
    *turn = gpu_take_turn(station->gpu, alone, err);
    trial->result->phase_ms[PHASE_WAIT] += clock_ms() - start_ms;
    if (*turn < 0)
        return -1;
    return alone && trial->options->wait_for_quiet ? wait_for_quiet(station, err) : 0;
}

/* A GPU that breaks makes programs fail in every way, but not just by a wrong number. */
static bool could_be_the_gpu(const struct result *result)
{
    return result_count_failures(result) >
           result_count(result, VERDICT_WRONG_ANSWER) + result_count(result, VERDICT_NOT_BUILT);
}

static int run_beside_others(struct trial *trial, enum phase phase, struct error *err)
{
    SCOPED_CLOSE int turn = -1;
    return take_turn(trial, false, &turn, err) || run_stage(trial, phase, err) ? -1 : 0;
}

static int run_alone(struct trial *trial, struct error *err)
{
    for (size_t i = 0; i < trial->result->case_count; i++) {
        const struct case_result *outcome = &trial->result->cases[i];
        if (case_is_open(outcome) && outcome->test->timed &&
            fixture_open(&trial->fixtures[i], trial->station, outcome->test, err))
            return -1;
    }
    bool has_work = has_open_cases(trial, false) || has_open_cases(trial, true);
    if (!has_work && !could_be_the_gpu(trial->result))
        return 0;
    SCOPED_CLOSE int turn = -1;
    if (take_turn(trial, true, &turn, err) || run_stage(trial, PHASE_RETRY, err) ||
        (has_open_cases(trial, true) && run_stage(trial, PHASE_TIMED, err)))
        return -1;
    return could_be_the_gpu(trial->result) ? station_check_gpu(trial->station, err) : 0;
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
    else if (has_open_cases(trial, false) && run_beside_others(trial, PHASE_UNTIMED, err))
        return -1;
    if (run_alone(trial, err))
        return -1;
    bool audited = assignment->gpu_rules && trial->options->first_round == 0 &&
                   result_count(trial->result, VERDICT_PASSED);
    return audited ? run_beside_others(trial, PHASE_AUDIT, err) : 0;
}

int judge_entry(const struct station *station, const struct entry *entry,
                const struct judge_options *options, struct result *result, struct error *err)
{
    size_t exercise_count = station->assignment->exercise_count;
    SCOPED_FREE struct session *sessions = xcalloc(exercise_count, sizeof *sessions);
    SCOPED_FREE struct fixture *fixtures = xcalloc(result->case_count, sizeof *fixtures);
    struct trial trial = {station, entry, options, result, sessions, fixtures};
    int status = run_stages(&trial, err);
    for (size_t i = 0; i < exercise_count; i++)
        session_close(&sessions[i]);
    for (size_t i = 0; i < result->case_count; i++)
        fixture_close(&fixtures[i]);
    return status;
}
