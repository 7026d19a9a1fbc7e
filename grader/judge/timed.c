/* The cases that are timed. A round runs each of them in one fresh process for each exercise. */
#include "judge/tries.h"

#include <math.h>

#include "judge/slope.h"

enum { SPARE_ROUNDS = 2, TRACE_INPUT = 1 << 20 };

/* With the control this much slower than usual, a time-out says nothing about the student. */
static const double OVERLOADED_DRIFT = 0.5;

static const char WRONG_ONCE[] =
    "It gave a wrong answer to another input of this shape, so its right ones may be luck. Look "
    "for a race, or for memory that is read before it is written.";

static bool is_rankable(const struct trial *trial, const struct case_result *outcome)
{
    return outcome->wanted && outcome->judgement.verdict == VERDICT_PASSED && !outcome->unranked &&
           trial_takes_samples(trial, outcome->test) && trial->judging->slot->gpu;
}

static bool wants_round(const struct trial *trial, const struct case_result *outcome)
{
    struct timing timing = case_timing(outcome, true);
    int fewest = trial->options->first_round ? 0 : trial->options->rounds;
    return trial_takes_samples(trial, outcome->test) &&
           (case_is_open(outcome) ||
            (is_rankable(trial, outcome) && !timing_will_do(&timing, fewest)));
}

int timed_run_case(struct trial *trial, struct case_result *outcome, struct fixture *fixture,
                   int round, struct error *err)
{
    const struct testcase *test = outcome->test;
    struct series_plan plan = series_plan_round(fixture, round, trial_limit_ms(trial, test));
    /* A public case that is only checked has a hidden twin, which gets the further calls. */
    if (!trial_takes_samples(trial, test))
        plan.most = plan.fewest = test->ranked;

    struct series series;
    if (tries_decide(trial, outcome, &plan, &series, err))
        return -1;
    if (series.judgement.verdict == VERDICT_NONE)
        return 0;
    if (series.judgement.never_started && !case_is_open(outcome))
        return error_set(err, "a runner that had started before did not: %s",
                         series.judgement.detail);
    if (series.judgement.never_started) {
        trial_blame_start(trial, test->exercise, &series.judgement);
        return 0;
    }

    outcome->judgement = series.judgement;
    if (!is_rankable(trial, outcome))
        outcome->sample_count = series.count = 0;
    if (series.count && test->plan.steps && !outcome->measure_per_ms)
        outcome->measure_per_ms = slope_cycles_per_ms(fixture);
    /* With copies in it, a time says little about the card. */
    if (series.count && trial->judging->machine->style->conditions & CONDITION_ON_DEVICE)
        outcome->rate = rate_of(&test->plan, trial->judging->slot->gpu);
    for (int i = 0; i < series.count; i++)
        *ARRAY_ADD(outcome->samples, outcome->sample_count) =
            (struct sample){.round = round, .call = i, .ms = series.ms[i]};
    return 0;
}

static void unrank(struct case_result *outcome)
{
    outcome->unranked = WRONG_ONCE;
    outcome->sample_count = 0;
}

void timed_unrank_twins(struct trial *trial)
{
    struct case_result *cases = trial->result->cases, *end = cases + trial->result->case_count;
    for (struct case_result *own = cases; own < end; own++) {
        if (!own->test->ranked || own->judgement.verdict != VERDICT_PASSED)
            continue;
        for (const struct case_result *twin = cases; twin < end && !own->unranked; twin++)
            if ((twin->judgement.verdict == VERDICT_WRONG_ANSWER || twin->unranked) &&
                testcase_is_twin(own->test, twin->test))
                unrank(own);
    }
}

/* Tracing slows a process for the rest of its life, so it comes after the round's samples. */
static int trace_case(struct trial *trial, struct case_result *outcome, struct error *err)
{
    struct session *session = trial_session(trial, outcome->test->exercise);
    struct call call = {trial_fixture(trial, outcome), TRACE_INPUT,
                        CONDITION_TIMED | CONDITION_TRACED,
                        .limit_ms = 2 * trial_limit_ms(trial, outcome->test)};
    struct tries tries = {trial, outcome, trial_exercise(trial, outcome->test->exercise),
                          .plan.call = call};
    if (tries_run(&tries, err))
        return -1;
    if (tries_ended_wrong(&tries)) {
        bool is_excused;
        if (wrong_answer_excuse(&tries, &is_excused, err))
            return -1;
        if (!is_excused)
            unrank(outcome);
        return 0;
    }
    if (tries.series.judgement.verdict != VERDICT_PASSED || !session->runner.reply.trace.taken)
        return 0;
    struct trace *trace = outcome->trace = xcalloc(1, sizeof *trace);
    *trace = session->runner.reply.trace;
    /* The tracer's own work is on the host, so the host's part is what an untraced call leaves. */
    double device_ns =
        (double)trace->kernel_ns + (double)trace->copy_ns + (double)trace->allocation_ns;
    trace->host_ns = (uint64_t)fmax(0, case_timing(outcome, false).median_ms * 1e6 - device_ns);
    return 0;
}

static int run_round(struct trial *trial, const struct exercise *exercise, int round,
                     struct error *err)
{
    struct case_result *cases = run_result_cases_of(trial->result, exercise);
    for (size_t i = 0; i < exercise->case_count; i++)
        if (wants_round(trial, &cases[i]) &&
            timed_run_case(trial, &cases[i], trial_fixture(trial, &cases[i]), round, err))
            return -1;
    for (size_t i = 0; round == 0 && i < exercise->case_count; i++)
        if (cases[i].wanted && cases[i].sample_count && !cases[i].test->plan.steps &&
            trace_case(trial, &cases[i], err))
            return -1;
    session_restart(trial_session(trial, exercise));
    return 0;
}

static void mark_round(struct run_result *result, int round, bool steady)
{
    for (size_t i = 0; i < result->case_count; i++)
        for (size_t j = 0; result->cases[i].wanted && j < result->cases[i].sample_count; j++)
            if (result->cases[i].samples[j].round == round)
                result->cases[i].samples[j].steady = steady;
}

static bool any_wants_round(const struct trial *trial)
{
    for (size_t i = 0; i < trial->result->case_count; i++)
        if (wants_round(trial, &trial->result->cases[i]))
            return true;
    return false;
}

static int run_rounds(struct trial *trial, struct error *err)
{
    const struct judge_options *options = trial->options;
    const struct assignment *assignment = trial->assignment;
    struct drift_monitor *monitor = &trial->monitor;
    if (drift_monitor_measure(monitor, err))
        return -1;
    int round = options->first_round, end = round + options->rounds + SPARE_ROUNDS;
    for (int steady_rounds = 0;
         round < end && steady_rounds < options->rounds && any_wants_round(trial); round++) {
        if (drift_monitor_wait(monitor, err))
            return -1;
        bool steady = drift_monitor_is_steady(monitor);
        size_t time_outs = run_result_count(trial->result, VERDICT_TIMED_OUT);
        for (size_t i = 0; i < assignment->exercise_count; i++)
            if (run_round(trial, &assignment->exercises[i], round, err))
                return -1;
        if (drift_monitor_measure(monitor, err))
            return -1;
        if (monitor->drift > OVERLOADED_DRIFT &&
            run_result_count(trial->result, VERDICT_TIMED_OUT) > time_outs)
            return error_set(err, "a call timed out while the machine was %.0f%% slower than usual",
                             100 * monitor->drift);
        steady &= drift_monitor_is_steady(monitor);
        mark_round(trial->result, round, steady);
        steady_rounds += steady;
    }
    return 0;
}

static void use_timing_cores(struct trial *trial, bool on)
{
    const struct judging *judging = trial->judging;
    for (size_t i = 0; i < judging->machine->assignment->exercise_count; i++)
        trial->exercises[i].session.runner.on_timing_cores = on && judging->slot->gpu;
    cores_move_to(on ? &judging->slot->cores.timing : &judging->slot->cores.others);
}

int timed_run(struct trial *trial, struct error *err)
{
    use_timing_cores(trial, true);
    int status = run_rounds(trial, err);
    drift_monitor_close(&trial->monitor);
    context_close(trial->judging->slot->context);
    use_timing_cores(trial, false);
    return status;
}
