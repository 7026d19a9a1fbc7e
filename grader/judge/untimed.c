/* The cases that are called once, with ordinary vectors and the real allocator. */
#include "judge/trial.h"

#include <math.h>
#include <stdio.h>

/* Beside others a slow call holds everybody up, and its time-out would prove nothing. */
enum { SHARED_LIMIT_MS = 1500 };

static bool neighbour_could_cause(const struct judgement *judgement)
{
    return judgement->never_started || judgement->verdict == VERDICT_TIMED_OUT ||
           judgement->verdict == VERDICT_OUT_OF_MEMORY;
}

static int run_case(struct trial *trial, const struct testcase *test, bool alone,
                    struct judgement *judgement, struct error *err)
{
    struct session *session = trial_session(trial, test->exercise);
    SCOPED_FIXTURE struct fixture fixture = {0};
    if (fixture_open(&fixture, trial->station, test, err))
        return -1;
    struct call call = {.fixture = &fixture, .limit_ms = trial_limit_ms(trial, test)};
    if (!alone)
        call.limit_ms = fmin(call.limit_ms, SHARED_LIMIT_MS);

    bool fresh = session_is_fresh(session);
    if (session_call(session, &call, judgement, err))
        return -1;
    if (!verdict_is_failure(judgement->verdict) || (fresh && !judgement->never_started) ||
        (!alone && neighbour_could_cause(judgement)))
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

static int run_exercise(struct trial *trial, const struct exercise *exercise, bool alone,
                        struct error *err)
{
    struct case_result *cases = result_cases_of(trial->result, exercise);
    for (size_t i = 0; i < exercise->case_count; i++) {
        if (!case_is_open(&cases[i]) || cases[i].test->timed)
            continue;
        struct judgement judgement;
        if (run_case(trial, cases[i].test, alone, &judgement, err))
            return -1;
        if (judgement.never_started)
            return alone ? trial_blame_start(trial, exercise, &judgement, err) : 0;
        if (alone || !neighbour_could_cause(&judgement))
            cases[i].judgement = judgement;
    }
    return 0;
}

int untimed_run(struct trial *trial, bool alone, struct error *err)
{
    const struct assignment *assignment = trial->station->assignment;
    for (size_t i = 0; i < assignment->exercise_count; i++) {
        if (run_exercise(trial, &assignment->exercises[i], alone, err))
            return -1;
        session_restart(&trial->sessions[i]);
    }
    return 0;
}
