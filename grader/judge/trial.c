#include "judge/trial.h"

#include <inttypes.h>

struct exercise_trial *trial_exercise(const struct trial *trial, const struct exercise *exercise)
{
    return &trial->exercises[exercise - trial->assignment->exercises];
}

struct session *trial_session(const struct trial *trial, const struct exercise *exercise)
{
    return &trial_exercise(trial, exercise)->session;
}

void trial_restart_all(struct trial *trial)
{
    for (size_t i = 0; i < trial->assignment->exercise_count; i++)
        session_restart(&trial->exercises[i].session);
}

bool case_is_open(const struct case_result *outcome)
{
    return outcome->wanted && outcome->judgement.verdict == VERDICT_NONE;
}

struct fixture *trial_fixture(const struct trial *trial, const struct case_result *outcome)
{
    return &trial->fixtures[outcome - trial->result->cases];
}

struct fixture *trial_borrow_fixture(const struct trial *trial, const struct case_result *outcome,
                                     struct fixture *own, struct error *err)
{
    struct fixture *kept = trial_fixture(trial, outcome);
    if (kept->test)
        return kept;
    return fixture_open(own, trial->judging, outcome->test, err) ? NULL : own;
}

bool trial_takes_samples(const struct trial *trial, const struct testcase *test)
{
    const struct judge_options *options = trial->options;
    return test->timed && options->rounds && (test->ranked || options->time_public);
}

bool trial_has_open_cases(const struct trial *trial, bool sampled)
{
    for (size_t i = 0; i < trial->result->case_count; i++) {
        const struct case_result *outcome = &trial->result->cases[i];
        if (case_is_open(outcome) && trial_takes_samples(trial, outcome->test) == sampled)
            return true;
    }
    return false;
}

double trial_limit_ms(const struct trial *trial, const struct testcase *test)
{
    const struct limits *limits = &trial->assignment->limits;
    return 1000 * (test->timed ? limits->timed_call_s : limits->call_s);
}

void trial_blame_start(struct trial *trial, const struct exercise *exercise,
                       const struct judgement *judgement)
{
    /* The kernel ends a program that it has no room for with no more than SIGSEGV. */
    uint64_t static_mib = trial->binaries->build.static_bytes >> 20;
    SCOPED_FREE char *cause =
        static_mib > (uint64_t)trial->assignment->limits.memory_mib
            ? xasprintf("with global and static arrays of %" PRIu64 " MiB, more than the memory "
                        "that it may use",
                        static_mib)
            : xstrdup("as in a global's constructor");
    SCOPED_FREE char *detail =
        xasprintf("at start-up, before any call, %s: %s", cause, judgement->detail);
    run_result_decide_rest(trial->result, exercise, judgement->verdict, detail);
}
