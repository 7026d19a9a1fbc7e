/* Runs cases again in the emulator, under its checks for races and the like.
 *
 * The verdicts are in by then, so nothing that a check finds or costs can change one. Mistakes
 * show in small cases as they do in large ones, so the small come first, until a budget is spent.
 * That counts instructions and not time, so a solution gets the same report on any machine. */
#include "judge/trial.h"

#include <stdio.h>

#include "base/text.h"

enum {
    /* Thread-instructions for each problem: about two seconds. */
    BUDGET = 600 * 1000 * 1000,
    /* Making, copying and checking a byte of input takes about as long as this many. */
    INPUT_BYTE_COST = 8,
    /* Failures tend to share their cause, and each may need a new process. */
    MAX_FAILURES = 4,
};

/* A case that ran out of time or memory would only do so again. */
static bool is_worth_checking(const struct trial *trial, const struct case_result *outcome)
{
    enum verdict verdict = outcome->judgement.verdict;
    return outcome->wanted && (verdict == VERDICT_PASSED ? trial->options->checks_passed_cases
                                                         : verdict == VERDICT_WRONG_ANSWER ||
                                                               verdict == VERDICT_CRASHED ||
                                                               verdict == VERDICT_CUDA_ERROR);
}

static bool has_passed(const struct case_result *outcome)
{
    return outcome->judgement.verdict == VERDICT_PASSED;
}

/* Students read about public cases only. */
static int compare_cases(const void *a, const void *b)
{
    const struct case_result *x = *(struct case_result *const *)a,
                             *y = *(struct case_result *const *)b;
    size_t x_bytes = testcase_input_bytes(x->test), y_bytes = testcase_input_bytes(y->test);
    if (has_passed(x) != has_passed(y))
        return has_passed(x) - has_passed(y);
    if (x->test->hidden != y->test->hidden)
        return x->test->hidden - y->test->hidden;
    return x_bytes != y_bytes ? (x_bytes > y_bytes) - (x_bytes < y_bytes) : (x > y) - (x < y);
}

static void add_mistake(struct run_result *result, const struct testcase *test,
                        const struct reported_mistake *reported)
{
    for (size_t i = 0; i < result->mistake_count; i++)
        if (text_equal(result->mistakes[i].reported.cause, reported->cause))
            return;
    *ARRAY_ADD(result->mistakes, result->mistake_count) = (struct mistake){test, *reported};
}

static void take_mistakes(struct trial *trial, struct case_result *outcome,
                          const struct reply *reply)
{
    const struct reported_mistake *best = NULL;
    for (const struct reported_mistake *each = reply->mistakes;
         each < reply->mistakes + reply->mistake_count; each++) {
        if (each->is_hint && has_passed(outcome))
            continue;
        add_mistake(trial->result, outcome->test, each);
        best = !best || best->is_hint > each->is_hint ? each : best;
    }
    struct judgement *judgement = &outcome->judgement;
    /* A leak makes no answer wrong. */
    if (best && !has_passed(outcome) && !*judgement->warning && !text_equal(best->rule, "leak"))
        snprintf(judgement->warning, sizeof judgement->warning, "%s%s%s", best->text,
                 *best->cure ? ". Cure: " : "", best->cure);
}

static int check_case(struct trial *trial, struct case_result *outcome, int64_t *budget,
                      struct error *err)
{
    struct session *session = trial_session(trial, outcome->test->exercise);
    SCOPED_FIXTURE struct fixture fixture = {0};
    struct call call = {.fixture = &fixture,
                        .limit_ms = 2 * trial_limit_ms(trial, outcome->test),
                        .instruction_budget = (uint64_t)*budget};
    struct judgement unused;
    if (fixture_open(&fixture, trial->judging, outcome->test, err) ||
        session_call(session, &call, &unused, err))
        return -1;
    const struct reply *reply = &session->runner.reply;
    take_mistakes(trial, outcome, reply);
    bool is_cut_short = *reply->needs_gpu || reply->instructions > (uint64_t)*budget;
    *budget = is_cut_short ? 0 : *budget - (int64_t)reply->instructions;
    return 0;
}

static int check_exercise(struct trial *trial, const struct exercise *exercise, struct error *err)
{
    struct case_result *all = run_result_cases_of(trial->result, exercise);
    SCOPED_FREE struct case_result **cases = xcalloc(exercise->case_count, sizeof(void *));
    size_t count = 0;
    for (size_t i = 0; i < exercise->case_count; i++)
        if (is_worth_checking(trial, &all[i]))
            cases[count++] = &all[i];
    qsort(cases, count, sizeof(void *), compare_cases);
    int64_t budget = BUDGET;
    for (size_t i = 0; i < count && budget > 0; i++) {
        if (!has_passed(cases[i]) && i >= MAX_FAILURES)
            continue;
        if (check_case(trial, cases[i], &budget, err))
            return -1;
        budget -= INPUT_BYTE_COST * (int64_t)testcase_input_bytes(cases[i]->test);
    }
    return 0;
}

int checking_run(struct trial *trial, struct error *err)
{
    for (size_t i = 0; i < trial->assignment->exercise_count; i++) {
        trial->sessions[i].runner.is_checked = true;
        if (trial->binaries->runners[i] &&
            check_exercise(trial, &trial->assignment->exercises[i], err))
            return -1;
        session_restart(&trial->sessions[i]);
    }
    return 0;
}
