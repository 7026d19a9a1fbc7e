#include "judge/trial.h"

struct session *trial_session(const struct trial *trial, const struct exercise *exercise)
{
    return &trial->sessions[exercise - trial->station->assignment->exercises];
}

void trial_restart_all(struct trial *trial)
{
    for (size_t i = 0; i < trial->station->assignment->exercise_count; i++)
        session_restart(&trial->sessions[i]);
}

bool case_is_open(const struct case_result *outcome)
{
    return outcome->wanted && outcome->judgement.verdict == VERDICT_NONE;
}

double trial_limit_ms(const struct trial *trial, const struct testcase *test)
{
    const struct limits *limits = &trial->station->assignment->limits;
    return 1000 * (test->timed ? limits->timed_call_s : limits->call_s);
}

int trial_blame_start(struct trial *trial, const struct exercise *exercise,
                      const struct judgement *judgement, struct error *err)
{
    if (station_check_gpu(trial->station, err))
        return -1;
    SCOPED_FREE char *detail = xasprintf(
        "at start-up, before any call, as in a global's constructor: %s", judgement->detail);
    result_decide_rest(trial->result, exercise, judgement->verdict, detail);
    return 0;
}
