/* The cases that are only checked. Most are called once, with ordinary vectors and the real
 * allocator. */
#include "judge/tries.h"

static int run_case(struct trial *trial, struct case_result *outcome, bool *starts,
                    struct error *err)
{
    SCOPED_FIXTURE struct fixture fixture = {0};
    if (fixture_open(&fixture, trial->judging, outcome->test, err))
        return -1;
    if (outcome->test->timed)
        return timed_run_case(trial, outcome, &fixture, 0, err);
    struct series series;
    if (tries_decide(trial, outcome, &(struct series_plan){.call.fixture = &fixture}, &series, err))
        return -1;
    *starts = !series.judgement.never_started;
    if (*starts)
        outcome->judgement = series.judgement;
    else if (series.judgement.verdict != VERDICT_NONE)
        trial_blame_start(trial, outcome->test->exercise, &series.judgement);
    return 0;
}

int untimed_run(struct trial *trial, struct error *err)
{
    const struct assignment *assignment = trial->assignment;
    for (size_t i = 0; i < assignment->exercise_count; i++) {
        const struct exercise *exercise = &assignment->exercises[i];
        struct case_result *cases = run_result_cases_of(trial->result, exercise);
        bool starts = true;
        for (size_t j = 0; starts && j < exercise->case_count; j++)
            if (case_is_open(&cases[j]) && !trial_takes_samples(trial, cases[j].test) &&
                run_case(trial, &cases[j], &starts, err))
                return -1;
        if (!trial->alone && starts && audit_screen(trial, exercise, err))
            return -1;
        session_restart(&trial->exercises[i].session);
    }
    return 0;
}
