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
    struct tries tries = {fixture->test, .is_fresh = fresh};
    if (session_call(session, &call, judgement, err) || blame_weigh(trial, &tries, judgement, err))
        return -1;
    if (!tries.again)
        return 0;

    while (tries.again) {
        session_restart(session);
        if (session_call(session, &call, judgement, err) ||
            blame_weigh(trial, &tries, judgement, err))
            return -1;
    }
    if (judgement->verdict == VERDICT_PASSED && !fresh && !*judgement->warning)
        snprintf(judgement->warning, sizeof judgement->warning,
                 "passed in a fresh process, but failed after earlier cases: look for memory that "
                 "is read before it is written, for static state, or for a race");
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
    if (blame_defers(trial, &judgement))
        return 0;
    if (*starts)
        outcome->judgement = judgement;
    else
        trial_blame_start(trial, outcome->test->exercise, &judgement);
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
