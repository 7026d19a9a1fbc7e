#include "judge/tries.h"

#include <math.h>

#include "base/clock.h"

int tries_run(struct tries *tries, struct error *err)
{
    struct exercise_trial *exercise = tries->exercise;
    struct session *session = &exercise->session;
    struct series *series = &tries->series;
    tries->was_fresh = session_is_fresh(session);
    session->fastest_ms = INFINITY;
    series->count = series->inputs_passed_over = 0;
    if (tries->is_series ? series_run(session, &tries->plan, series, err)
                         : session_call(session, &tries->plan.call, &series->judgement, err))
        return -1;
    if (tries->was_fresh)
        exercise->past_count = 0;
    struct past_try *past = ARRAY_ADD(exercise->past, exercise->past_count);
    *past = (struct past_try){tries->outcome, tries->plan, tries->is_series};
    past->plan.fewest = past->plan.most = series->count;
    return 0;
}

int tries_run_afresh(struct tries *tries, struct error *err)
{
    if (tries->series.count > tries->plan.fewest)
        tries->plan.fewest = tries->series.count;
    /* Samples may count, and their inputs have been seen. */
    if (tries->plan.call.conditions & CONDITION_TIMED && tries->plan.most)
        session_forget(&tries->exercise->session);
    session_restart(&tries->exercise->session);
    return tries_run(tries, err);
}

void tries_defer(struct tries *tries)
{
    tries->series.judgement.verdict = VERDICT_NONE;
    tries->is_settled = true;
}

bool tries_ended_wrong(const struct tries *tries)
{
    const struct judgement *last = &tries->series.judgement;
    return last->verdict == VERDICT_WRONG_ANSWER && !last->lacks_file;
}

static int weigh_failure(struct tries *tries, struct error *err)
{
    const struct judgement *last = &tries->series.judgement;
    if (tries_ended_wrong(tries))
        return wrong_answer_weigh(tries, err);
    if (blame_weigh(tries, err))
        return -1;
    bool has_failed = verdict_is_failure(last->verdict) && last->verdict != VERDICT_TIMED_OUT;
    return has_failed && !last->never_started ? wrong_answer_try_ordinary(tries, err) : 0;
}

int tries_decide(struct trial *trial, struct case_result *outcome, const struct series_plan *plan,
                 struct series *series, struct error *err)
{
    struct tries tries = {trial, outcome, trial_exercise(trial, outcome->test->exercise), *plan,
                          .is_series = plan->call.conditions & CONDITION_TIMED};
    const struct judgement *last = &tries.series.judgement;
    if (tries.exercise->carries_over)
        session_restart(&tries.exercise->session);
    double start_ms = clock_ms();
    if (time_limit_try(&tries, err))
        return -1;
    bool has_failed = verdict_is_failure(last->verdict);
    if (has_failed && !tries.is_settled && weigh_failure(&tries, err))
        return -1;
    if (has_failed)
        trial->failures_ms += clock_ms() - start_ms;
    *series = tries.series;
    return 0;
}
