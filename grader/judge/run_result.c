#include "judge/run_result.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "judge/runner.h"

void run_result_init(struct run_result *result, const struct assignment *assignment)
{
    *result = (struct run_result){.status = "graded"};
    for (size_t i = 0; i < assignment->exercise_count; i++)
        for (size_t j = 0; j < assignment->exercises[i].case_count; j++) {
            struct case_result *outcome = ARRAY_ADD(result->cases, result->case_count);
            outcome->test = &assignment->exercises[i].cases[j];
            outcome->wanted = true;
        }
}

void run_result_free(struct run_result *result)
{
    for (size_t i = 0; i < result->case_count; i++) {
        free(result->cases[i].samples);
        free(result->cases[i].trace);
    }
    for (size_t i = 0; i < result->finding_count; i++)
        free(result->findings[i].detail);
    for (size_t i = 0; i < result->source_count; i++) {
        free(result->sources[i].path);
        buffer_free(&result->sources[i].content);
    }
    for (size_t i = 0; i < result->file_count; i++) {
        free(result->files[i].path);
        buffer_free(&result->files[i].text);
        free(result->files[i].document);
    }
    free(result->files);
    free(result->cases);
    free(result->findings);
    free(result->mistakes);
    free(result->sources);
    free(result->drifts);
    free(result->detail);
    buffer_free(&result->build_log);
    *result = (struct run_result){0};
}

void run_result_want_only(struct run_result *result, const struct list *names)
{
    for (size_t i = 0; i < result->case_count; i++) {
        const struct testcase *test = result->cases[i].test;
        SCOPED_FREE char *name = xasprintf("%s/%s", test->exercise->name, test->name);
        result->cases[i].wanted = list_has(names, name);
    }
}

void run_result_want_exercise(struct run_result *result, const struct exercise *exercise)
{
    for (size_t i = 0; i < result->case_count; i++)
        result->cases[i].wanted = result->cases[i].test->exercise == exercise;
}

struct case_result *run_result_cases_of(const struct run_result *result,
                                        const struct exercise *exercise)
{
    size_t first = 0;
    while (first < result->case_count && result->cases[first].test->exercise != exercise)
        first++;
    return result->cases + first;
}

size_t run_result_runner_bytes(const struct run_result *result, const struct exercise *exercise)
{
    const struct case_result *cases = run_result_cases_of(result, exercise);
    size_t most = sizeof(struct mailbox);
    for (size_t i = 0; i < exercise->case_count; i++)
        if (cases[i].wanted && runner_bytes_for(cases[i].test) > most)
            most = runner_bytes_for(cases[i].test);
    return most;
}

void run_result_decide_rest(struct run_result *result, const struct exercise *exercise,
                            enum verdict verdict, const char *detail)
{
    for (size_t i = 0; i < result->case_count; i++) {
        struct case_result *outcome = &result->cases[i];
        if (!outcome->wanted || outcome->judgement.verdict != VERDICT_NONE ||
            (exercise && outcome->test->exercise != exercise))
            continue;
        outcome->judgement = (struct judgement){.verdict = verdict};
        snprintf(outcome->judgement.detail, sizeof outcome->judgement.detail, "%s", detail);
    }
}

void run_result_refuse(struct run_result *result, const char *status, const char *why)
{
    result->status = status;
    free(result->detail);
    result->detail = xstrdup(why);
    run_result_decide_rest(result, NULL, VERDICT_NOT_BUILT, why);
}

static bool is_allowed(const struct run_result *result, const char *problem, const char *rule)
{
    for (size_t i = 0; i < result->case_count; i++)
        if (text_equal(result->cases[i].test->exercise->name, problem))
            return list_has(&result->cases[i].test->exercise->allowed, rule);
    return false;
}

void run_result_add_finding(struct run_result *result, const char *problem, const char *rule,
                            const char *severity, char *detail)
{
    /* It may quote a name of the student's that was cut in the middle of a character. */
    if (!is_allowed(result, problem, rule))
        *ARRAY_ADD(result->findings, result->finding_count) =
            (struct finding){problem, rule, severity, text_from_bytes(detail, strlen(detail))};
    free(detail);
}

size_t run_result_count(const struct run_result *result, enum verdict verdict)
{
    size_t count = 0;
    for (size_t i = 0; i < result->case_count; i++)
        count += result->cases[i].judgement.verdict == verdict;
    return count;
}

size_t run_result_count_failures(const struct run_result *result)
{
    size_t count = 0;
    for (size_t i = 0; i < result->case_count; i++)
        count += verdict_is_failure(result->cases[i].judgement.verdict);
    return count;
}

struct timing case_timing(const struct case_result *outcome, bool steady_only)
{
    SCOPED_FREE double *calls = xcalloc(outcome->sample_count, sizeof *calls);
    SCOPED_FREE double *rounds = xcalloc(outcome->sample_count, sizeof *rounds);
    size_t call_count = 0, round_count = 0;
    for (size_t i = 0; i < outcome->sample_count; i++) {
        const struct sample *sample = &outcome->samples[i];
        if (steady_only && !sample->steady)
            continue;
        calls[call_count++] = sample->ms;
        if (i + 1 == outcome->sample_count || sample[1].round != sample->round) {
            rounds[round_count++] = median_of(calls, call_count);
            call_count = 0;
        }
    }
    return round_count ? timing_from_rounds(rounds, round_count)
                       : (struct timing){.median_ms = NAN, .low_ms = NAN, .high_ms = NAN};
}
