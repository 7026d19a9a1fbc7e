#include "judge/show_times.h"

#include "base/text.h"

void show_time(struct buffer *text, const struct case_result *outcome, bool verbose)
{
    if (outcome->sample_count && outcome->measure_per_ms)
        buffer_printf(text, ", %s %.2f cycles", outcome->test->plan.measure,
                      case_timing(outcome, false).median_ms * outcome->measure_per_ms);
    else if (outcome->sample_count)
        buffer_printf(text, ", %.3f ms", case_timing(outcome, false).median_ms);
    else if (verbose && outcome->judgement.ms > 0)
        buffer_printf(text, ", %.3f ms with start-up costs", outcome->judgement.ms);
}

static void show_split(struct buffer *text, const struct trace *trace)
{
    buffer_printf(text,
                  "    kernels %.3f ms in %u launch%s, copies %.3f, allocation %.3f, "
                  "host %.3f\n",
                  (double)trace->kernel_ns / 1e6, trace->launches, trace->launches == 1 ? "" : "es",
                  (double)trace->copy_ns / 1e6, (double)trace->allocation_ns / 1e6,
                  (double)trace->host_ns / 1e6);
}

static void show_rate(struct buffer *text, const struct case_result *outcome)
{
    const struct rate *rate = &outcome->rate;
    double figure = rate->at_1_ms / case_timing(outcome, false).median_ms;
    double peak = rate->peak.billions_a_second;
    buffer_printf(text, "    %.*f %s", figure < 100 ? 2 : 0, figure, rate->unit);
    if (peak)
        buffer_printf(text, ", %.0f%% of the card's %s (%.0f %s)", 100 * figure / peak,
                      rate->peak.name, peak, rate->unit);
    buffer_add_text(text, "\n");
}

static void show_baseline(struct buffer *text, const struct case_result *outcome)
{
    const struct baseline *baseline = &outcome->baseline;
    const struct trace *trace = outcome->trace;
    const double cpu_ms[] = {baseline->one_ms, baseline->all_ms};
    for (size_t i = 0; i < COUNT(cpu_ms); i++) {
        int threads = i ? baseline->threads : 1;
        buffer_printf(text, "    %d CPU thread%s: %s%.3f ms; speed-up %.3g%s", threads,
                      text_plural(threads), baseline->estimated ? "about " : "", cpu_ms[i],
                      cpu_ms[i] / case_timing(outcome, false).median_ms,
                      outcome->rate.unit ? "" : " with copies");
        if (trace && trace->kernel_ns)
            buffer_printf(text, ", %.3g by kernels alone",
                          cpu_ms[i] * 1e6 / (double)trace->kernel_ns);
        buffer_add_text(text, "\n");
    }
}

void show_time_details(struct buffer *text, const struct case_result *outcome)
{
    if (outcome->sample_count && outcome->rate.unit)
        show_rate(text, outcome);
    if (outcome->trace && outcome->trace->has_times)
        show_split(text, outcome->trace);
    if (outcome->baseline.threads)
        show_baseline(text, outcome);
}
