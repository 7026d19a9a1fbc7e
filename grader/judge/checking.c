/* Runs cases in the emulator under its checks for races and the like. That changes no verdict.
 *
 * Mistakes show in small cases as they do in large ones, so the small come first, until the budget
 * is spent. */
#include "judge/analysis.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "course/cases.h"
#include "course/rules.h"

enum {
    /* Making, copying and checking a byte of input takes about as long as this many instructions.
     */
    INPUT_BYTE_COST = 8,
    /* Failures tend to share their cause, and each may need a new process. */
    MOST_EXPLAINED = 4,
    USUAL_MISTAKES = 6,
};

static bool is_small_and_public(const struct case_result *outcome)
{
    return !outcome->test->hidden && !outcome->test->gpu_only;
}

/* A case that ran out of time or memory would only do so again. */
static bool is_unexplained(const struct case_result *outcome)
{
    enum verdict verdict = outcome->judgement.verdict;
    return !*outcome->judgement.warning &&
           (verdict == VERDICT_WRONG_ANSWER || verdict == VERDICT_CRASHED ||
            verdict == VERDICT_CUDA_ERROR);
}

/* Students read about public cases only. */
static int compare_cases(const void *a, const void *b)
{
    const struct case_result *x = *(struct case_result *const *)a,
                             *y = *(struct case_result *const *)b;
    size_t x_bytes = testcase_input_bytes(x->test), y_bytes = testcase_input_bytes(y->test);
    if (x->test->hidden != y->test->hidden)
        return x->test->hidden - y->test->hidden;
    return x_bytes != y_bytes ? (x_bytes > y_bytes) - (x_bytes < y_bytes) : (x > y) - (x < y);
}

/* Ends with NULL. Free it. */
static struct case_result **choose_cases(const struct subject *subject,
                                         bool (*is_chosen)(const struct case_result *))
{
    const struct exercise *exercise = subject->exercise;
    struct case_result *all = run_result_cases_of(subject->result, exercise);
    struct case_result **cases = xcalloc(exercise->case_count + 1, sizeof(void *));
    size_t count = 0;
    for (size_t i = 0; i < exercise->case_count; i++)
        if (all[i].wanted && is_chosen(&all[i]))
            cases[count++] = &all[i];
    qsort(cases, count, sizeof(void *), compare_cases);
    return cases;
}

/* Past a few, only the first of each rule is news, so that none crowds another out. */
static void note_mistake(struct exercise_report *report, const struct testcase *test,
                         const struct reported_mistake *reported)
{
    bool is_crowded = report->mistake_count >= USUAL_MISTAKES;
    for (size_t i = 0; i < report->mistake_count; i++) {
        const struct reported_mistake *old = &report->mistakes[i].reported;
        if (text_equal(old->cause, reported->cause) ||
            (is_crowded &&
             (reported->is_hint || (!old->is_hint && text_equal(old->rule, reported->rule)))))
            return;
    }
    if (report->mistake_count < ANALYSIS_MOST_MISTAKES)
        report->mistakes[report->mistake_count++] = (struct mistake){test, *reported};
}

static int check_case(const struct subject *subject, struct session *session,
                      const struct testcase *test, int64_t *budget, struct exercise_report *report,
                      struct error *err)
{
    struct judgement judgement;
    if (subject_call(subject, session, test, 0, *budget, &judgement, err))
        return -1;
    const struct reply *reply = &session->runner.reply;
    for (size_t i = 0; i < reply->mistake_count; i++)
        if (!reply->mistakes[i].is_hint || judgement.verdict != VERDICT_PASSED)
            note_mistake(report, test, &reply->mistakes[i]);
    /* A GPU may let even this pass, depending on what lies there. */
    if (strstr(reply->fault, " out of bounds")) {
        struct reported_mistake fatal = {.rule = "out_of_bounds", .cause = "out_of_bounds, fatal"};
        memcpy(fatal.text, reply->fault, sizeof fatal.text);
        note_mistake(report, test, &fatal);
    }
    bool is_cut_short = *reply->needs_gpu || reply->instructions > (uint64_t)*budget ||
                        judgement.verdict == VERDICT_TIMED_OUT || judgement.never_started;
    *budget = is_cut_short ? 0 : *budget - (int64_t)reply->instructions;
    *budget -= INPUT_BYTE_COST * (int64_t)testcase_input_bytes(test);
    return 0;
}

int checking_survey(const struct subject *subject, struct exercise_report *report,
                    struct error *err)
{
    SCOPED_FREE struct case_result **cases = choose_cases(subject, is_small_and_public);
    SCOPED_SESSION struct session session = {0};
    if (subject_open(subject, CONDITION_CHECKED, &session, err))
        return -1;
    int64_t budget = ANALYSIS_BUDGET;
    for (size_t i = 0; cases[i] && budget > 0; i++)
        if (check_case(subject, &session, cases[i]->test, &budget, report, err))
            return -1;
    return 0;
}

static char *with_cure(const struct reported_mistake *mistake)
{
    return xasprintf("%s%s%s", mistake->text, *mistake->cure ? ". Cure: " : "", mistake->cure);
}

/* A leak makes no answer wrong. */
static void warn_of(const struct mistake *mistake, struct run_result *result)
{
    const struct testcase *test = mistake->test;
    struct case_result *outcome =
        &run_result_cases_of(result, test->exercise)[test - test->exercise->cases];
    SCOPED_FREE char *text = with_cure(&mistake->reported);
    if (is_unexplained(outcome) && !text_equal(mistake->reported.rule, "leak") &&
        !text_equal(mistake->reported.text, outcome->judgement.detail))
        snprintf(outcome->judgement.warning, sizeof outcome->judgement.warning, "%s", text);
}

static void add_mistakes(const struct exercise_report *report, struct run_result *result)
{
    const struct mistake *end = report->mistakes + report->mistake_count;
    for (uint32_t is_hint = 0; is_hint <= 1; is_hint++)
        for (const struct mistake *each = report->mistakes; each < end; each++)
            if (!each->reported.is_hint == !is_hint)
                warn_of(each, result);
    for (const struct mistake *each = report->mistakes; each < end; each++) {
        size_t i = 0;
        while (i < result->mistake_count &&
               !text_equal(result->mistakes[i].reported.cause, each->reported.cause))
            i++;
        if (i == result->mistake_count)
            *ARRAY_ADD(result->mistakes, result->mistake_count) = *each;
    }
}

static void add_finding(const struct exercise_report *report, const char *rule,
                        struct run_result *result)
{
    SCOPED_LIST struct list sentences = {0};
    for (size_t i = 0; i < report->mistake_count; i++) {
        const struct mistake *mistake = &report->mistakes[i];
        SCOPED_FREE char *text = with_cure(&mistake->reported);
        if (!mistake->reported.is_hint && text_equal(mistake->reported.rule, rule))
            list_addf(&sentences, "On %s, %s.", mistake->test->name, text);
    }
    if (sentences.count)
        run_result_add_finding(result, report->mistakes[0].test->exercise->name, rule, "deduction",
                               list_join(&sentences, " "));
}

void checking_report(const struct exercise_report *report, bool may_deduct,
                     struct run_result *result)
{
    add_mistakes(report, result);
    for (const char *const *rule = RULES_OF_CHECKS; may_deduct && *rule; rule++)
        add_finding(report, *rule, result);
}

int checking_explain(const struct subject *subject, struct run_result *result, struct error *err)
{
    SCOPED_FREE struct case_result **cases = choose_cases(subject, is_unexplained);
    SCOPED_SESSION struct session session = {0};
    if (subject_open(subject, CONDITION_CHECKED, &session, err))
        return -1;
    int64_t budget = ANALYSIS_BUDGET;
    for (size_t i = 0; cases[i] && i < MOST_EXPLAINED && budget > 0; i++) {
        struct exercise_report found = {.mistake_count = 0};
        if (check_case(subject, &session, cases[i]->test, &budget, &found, err))
            return -1;
        add_mistakes(&found, result);
    }
    return 0;
}
