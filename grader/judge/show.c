#include "judge/show.h"

#include <stdio.h>

#include "base/text.h"
#include "course/shape.h"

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

static void show_rate(const struct case_result *outcome)
{
    const struct rate *rate = &outcome->rate;
    double figure = rate->at_1_ms / case_timing(outcome, false).median_ms;
    double peak = rate->peak.billions_a_second;
    printf("    %.*f %s", figure < 100 ? 2 : 0, figure, rate->unit);
    if (peak)
        printf(", %.0f%% of the card's %s (%.0f %s)", 100 * figure / peak, rate->peak.name, peak,
               rate->unit);
    putchar('\n');
}

static void show_baseline(const struct case_result *outcome)
{
    const struct baseline *baseline = &outcome->baseline;
    const struct trace *trace = outcome->trace;
    const double cpu_ms[] = {baseline->one_ms, baseline->all_ms};
    for (size_t i = 0; i < COUNT(cpu_ms); i++) {
        int threads = i ? baseline->threads : 1;
        printf("    %d CPU thread%s: %s%.3f ms; speed-up %.3g%s", threads, text_plural(threads),
               baseline->estimated ? "about " : "", cpu_ms[i],
               cpu_ms[i] / case_timing(outcome, false).median_ms,
               outcome->rate.unit ? "" : " with copies");
        if (trace && trace->kernel_ns)
            printf(", %.3g by kernels alone", cpu_ms[i] * 1e6 / (double)trace->kernel_ns);
        putchar('\n');
    }
}

static void show_remark(const char *remark)
{
    SCOPED_LIST struct list lines = {0};
    list_split(&lines, remark, "\n");
    for (size_t i = 0; i < lines.count; i++)
        printf("    %s\n", lines.items[i]);
}

static void show_case(const struct case_result *outcome, bool verbose)
{
    const struct judgement *judgement = &outcome->judgement;
    const struct testcase *test = outcome->test;
    printf("%s/%s: %s", test->exercise->name, test->name, verdict_name(judgement->verdict));
    if (outcome->sample_count && outcome->measure_per_ms)
        printf(", %s %.2f cycles", test->plan.measure,
               case_timing(outcome, false).median_ms * outcome->measure_per_ms);
    else if (outcome->sample_count)
        printf(", %.3f ms", case_timing(outcome, false).median_ms);
    else if (verbose && judgement->ms > 0)
        printf(", %.3f ms with start-up costs", judgement->ms);
    putchar('\n');

    SCOPED_FREE char *shape = shape_describe(test);
    if (verbose || judgement->verdict != VERDICT_PASSED || *judgement->warning)
        printf("    shape: %s\n", shape);
    if (*judgement->detail)
        printf("    %s\n", judgement->detail);
    if (outcome->unranked)
        printf("    It would earn no rank. %s\n", outcome->unranked);
    if (*judgement->warning)
        printf("    warning: %s\n", judgement->warning);
    if (outcome->sample_count && outcome->rate.unit)
        show_rate(outcome);
    if (outcome->trace && outcome->trace->has_times)
        show_split(outcome->trace);
    if (outcome->baseline.threads)
        show_baseline(outcome);
    show_remark(judgement->remark);
    if (verbose || verdict_is_failure(judgement->verdict))
        show_output(judgement->output, verbose);
}

static bool is_worth_a_line(const struct case_result *outcome)
{
    const struct judgement *judgement = &outcome->judgement;
    if (judgement->verdict == VERDICT_NEEDS_GPU)
        return !judgement->too_large;
    return judgement->verdict != VERDICT_PASSED || *judgement->warning || *judgement->remark ||
           outcome->sample_count;
}

static const char *consequence(const char *severity)
{
    if (text_equal(severity, "violation"))
        return "is a violation of the rules, and would earn no points";
    return text_equal(severity, "deduction") ? "could cost a deduction"
                                             : "would be shown to staff for review";
}

void show_findings(const struct run_result *result)
{
    for (size_t i = 0; i < result->finding_count; i++) {
        const struct finding *finding = &result->findings[i];
        printf("\nWarning: %s %s (%s).\n    %s\n", *finding->problem ? finding->problem : "this",
               consequence(finding->severity), finding->rule, finding->detail);
    }
}

void show_result(const struct run_result *result, bool verbose)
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
    show_findings(result);
}
