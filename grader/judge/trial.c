#include "judge/trial.h"

#include <math.h>

/* On a shared GPU a slow call holds others up, and a time-out is tried again alone anyway. */
enum { SHARED_LIMIT_MS = 2000 };

struct session *trial_session(const struct trial *trial, const struct exercise *exercise)
{
    return &trial->sessions[exercise - trial->assignment->exercises];
}

void trial_restart_all(struct trial *trial)
{
    for (size_t i = 0; i < trial->assignment->exercise_count; i++)
        session_restart(&trial->sessions[i]);
}

bool case_is_open(const struct case_result *outcome)
{
    return outcome->wanted && outcome->judgement.verdict == VERDICT_NONE;
}

struct fixture *trial_fixture(const struct trial *trial, const struct case_result *outcome)
{
    return &trial->fixtures[outcome - trial->result->cases];
}

bool trial_takes_samples(const struct trial *trial, const struct testcase *test)
{
    const struct judge_options *options = trial->options;
    return test->timed && options->rounds && (test->ranked || options->time_public);
}

bool trial_defers(const struct trial *trial, const struct judgement *judgement)
{
    return !trial->alone && (judgement->never_started || judgement->verdict == VERDICT_TIMED_OUT ||
                             judgement->verdict == VERDICT_OUT_OF_MEMORY);
}

double trial_limit_ms(const struct trial *trial, const struct testcase *test)
{
    const struct limits *limits = &trial->assignment->limits;
    double limit_ms = 1000 * (test->timed ? limits->timed_call_s : limits->call_s);
    return trial->alone ? limit_ms : fmin(limit_ms, SHARED_LIMIT_MS);
}

int trial_blame_start(struct trial *trial, const struct exercise *exercise,
                      const struct judgement *judgement, struct error *err)
{
    if (slot_check_gpu(trial->judging->slot, trial->judging->machine, err))
        return -1;
    SCOPED_FREE char *detail = xasprintf(
        "at start-up, before any call, as in a global's constructor: %s", judgement->detail);
    run_result_decide_rest(trial->result, exercise, judgement->verdict, detail);
    return 0;
}
