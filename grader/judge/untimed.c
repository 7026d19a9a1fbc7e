/* The cases that are only checked. Most are called once, with ordinary vectors and the real
 * allocator. */
#include "judge/trial.h"

#include <stdio.h>

static int call_once(struct trial *trial, struct fixture *fixture, struct judgement *judgement,
                     struct error *err)
{
    struct session *session = trial_session(trial, fixture->test->exercise);
    struct call call = {.fixture = fixture, .limit_ms = trial_limit_ms(trial, fixture->test)};
    bool fresh = session_is_fresh(session);
    if (session_call(session, &call, judgement, err))
        return -1;
    if (!verdict_is_failure(judgement->verdict) || (fresh && !judgement->never_started) ||
        trial_defers(trial, judgement))
        return 0;

    enum verdict first = judgement->verdict;
    session_restart(session);
    if (session_call(session, &call, judgement, err))
        return -1;
    if (judgement->verdict == VERDICT_PASSED && !fresh && !*judgement->warning)
        snprintf(judgement->warning, sizeof judgement->warning,
                 "passed in a fresh process, but was %s after earlier cases: look for memory that "
                 "is read before it is written, for static state, or for a race",
                 verdict_name(first));
    return 0;
}

static int run_case(struct trial *trial, struct case_result *outcome, bool *starts,
                    struct error *err)
{
    SCOPED_FIXTURE struct fixture fixture = {0};
    if (fixture_open(&fixture, trial->judging, outcome->test, err))
        return -1;
    if (outcome->test->timed)
        return timed_run_case(trial, outcome, &fixture, 0, err);
    struct judgement judgement;
    if (call_once(trial, &fixture, &judgement, err))
        return -1;
    *starts = !judgement.never_started;
    if (trial_defers(trial, &judgement))
        return 0;
    if (!*starts)
        return trial_blame_start(trial, outcome->test->exercise, &judgement, err);
    outcome->judgement = judgement;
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
        session_restart(&trial->sessions[i]);
    }
    return 0;
}
