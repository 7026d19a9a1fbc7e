#include "judge/show.h"

#include <stdio.h>

#include "base/text.h"

enum { BRIEF_OUTPUT_LINES = 6 };

static void show_output(const char *output, bool verbose)
{
    SCOPED_LIST struct list lines = {0};
    list_split(&lines, output, "\n");
    size_t shown = verbose || lines.count <= BRIEF_OUTPUT_LINES ? lines.count : BRIEF_OUTPUT_LINES;
    for (size_t i = 0; i < shown; i++)
        printf("    | %s\n", lines.items[i]);
    if (shown < lines.count)
        printf("    | ... (VERBOSE=true shows more)\n");
}

static void show_split(const struct trace *trace)
{
    printf("    kernels %.3f ms in %u launch%s, copies %.3f, allocation %.3f, "
           "host %.3f\n",
           (double)trace->kernel_ns / 1e6, trace->launches, trace->launches == 1 ? "" : "es",
           (double)trace->copy_ns / 1e6, (double)trace->allocation_ns / 1e6,
           (double)trace->host_ns / 1e6);
}

static void show_case(const struct case_result *outcome, bool verbose)
{
    const struct judgement *judgement = &outcome->judgement;
    const struct testcase *test = outcome->test;
    printf("%s/%s: %s", test->exercise->name, test->name, verdict_name(judgement->verdict));
    if (outcome->sample_count)
        printf(", %.3f ms", case_timing(outcome, false).median_ms);
    else if (verbose && judgement->ms > 0)
        printf(", %.3f ms with start-up costs", judgement->ms);
    putchar('\n');

    if (verbose || judgement->verdict != VERDICT_PASSED || *judgement->warning)
        printf("    shape: %s\n", test->shape_text);
    if (*judgement->detail)
        printf("    %s\n", judgement->detail);
    if (outcome->unranked)
        printf("    It would earn no rank. %s\n", outcome->unranked);
    if (*judgement->warning)
        printf("    warning: %s\n", judgement->warning);
    if (outcome->trace && outcome->trace->has_times)
        show_split(outcome->trace);
    if (verbose || verdict_is_failure(judgement->verdict))
        show_output(judgement->output, verbose);
}

static bool is_worth_a_line(const struct case_result *outcome)
{
    const struct judgement *judgement = &outcome->judgement;
    if (judgement->verdict == VERDICT_NEEDS_GPU)
        return !outcome->test->gpu_only;
    return judgement->verdict != VERDICT_PASSED || *judgement->warning || outcome->sample_count;
}

static void show_finding(const struct finding *finding)
{
    bool violates = text_equal(finding->severity, "violation");
    printf("\nWarning: %s %s (%s).\n    %s\n", *finding->problem ? finding->problem : "this",
           violates ? "is a violation of the rules, and would earn no points"
                    : "would be shown to staff for review",
           finding->rule, finding->detail);
}

void show_result(const struct result *result, bool verbose)
{
    const struct exercise *unbuilt = NULL;
    for (size_t i = 0; i < result->case_count; i++) {
        const struct case_result *outcome = &result->cases[i];
        if (!outcome->wanted || outcome->test->exercise == unbuilt)
            continue;
        if (outcome->judgement.verdict == VERDICT_NOT_BUILT) {
            unbuilt = outcome->test->exercise;
            printf("%s: not_built\n    %s\n", unbuilt->name, outcome->judgement.detail);
        } else if (verbose || is_worth_a_line(outcome)) {
            show_case(outcome, verbose);
        }
    }
    for (size_t i = 0; i < result->finding_count; i++)
        show_finding(&result->findings[i]);
}
