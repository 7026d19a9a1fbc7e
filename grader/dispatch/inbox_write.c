/* inbox_write: the worker's side. */
#include "dispatch/inbox.h"

#include <unistd.h>

#include "compile/toolkit.h"
#include "dispatch/parcel.h"

#define BIND_CASE(test) BIND("problem", (test)->exercise->name), BIND("case_name", (test)->name)

static void add_times(struct store *store, const struct case_result *outcome)
{
    const struct testcase *test = outcome->test;
    for (size_t i = 0; i < outcome->sample_count; i++) {
        const struct sample *sample = &outcome->samples[i];
        store_exec(store, "inbox_add_sample", BIND_CASE(test), BIND("round", sample->round),
                   BIND("call", sample->call), BIND("ms", sample->ms),
                   BIND("steady", sample->steady));
    }
    if (outcome->measure_per_ms)
        store_exec(store, "inbox_add_measure", BIND_CASE(test), BIND("name", test->plan.measure),
                   BIND("per_ms", outcome->measure_per_ms));
    const struct rate *rate = &outcome->rate;
    if (rate->unit)
        store_exec(store, "inbox_add_rate", BIND_CASE(test), BIND("unit", rate->unit),
                   BIND("at_1_ms", rate->at_1_ms), BIND("peak", rate->peak.billions_a_second),
                   BIND("peak_name", rate->peak.name));
    const struct baseline *baseline = &outcome->baseline;
    if (baseline->threads)
        store_exec(store, "inbox_add_baseline", BIND_CASE(test), BIND("one_ms", baseline->one_ms),
                   BIND("all_ms", baseline->all_ms), BIND("threads", baseline->threads),
                   BIND("estimated", baseline->estimated));
    const struct trace *trace = outcome->trace;
    if (trace && trace->has_times)
        store_exec(store, "inbox_add_profile", BIND_CASE(test),
                   BIND("kernel_ms", (double)trace->kernel_ns / 1e6),
                   BIND("copy_ms", (double)trace->copy_ns / 1e6),
                   BIND("allocation_ms", (double)trace->allocation_ns / 1e6),
                   BIND("host_ms", (double)trace->host_ns / 1e6),
                   BIND("launches", trace->launches));
}

static void add_case(struct store *store, const struct case_result *outcome)
{
    const struct judgement *judgement = &outcome->judgement;
    store_exec(store, "inbox_add_verdict", BIND_CASE(outcome->test),
               BIND("verdict", verdict_name(judgement->verdict)), BIND("detail", judgement->detail),
               BIND("warning", judgement->warning), BIND("output", judgement->output),
               BIND("unranked", outcome->unranked ? outcome->unranked : ""));
    if (*judgement->remark)
        store_exec(store, "inbox_add_remark", BIND_CASE(outcome->test),
                   BIND("text", judgement->remark));
    add_times(store, outcome);
}

/* Where cases differ by student, a run is of use to that student alone. */
static const char *whose_cases(const struct task *task, const struct run_result *result)
{
    for (size_t i = 0; task->submission_id && i < result->case_count; i++)
        if (result->cases[i].test->exercise->problem->personalise)
            return task->student_id;
    return "";
}

static void add_run(struct store *store, const char *cases_version, const struct testbed *testbed,
                    const struct task *task, const struct run_result *result)
{
    enum backend backend = testbed_is_emulator(testbed) ? BACKEND_EMULATOR : BACKEND_GPU;
    char host[64] = "";
    gethostname(host, sizeof host - 1);
    store_exec(store, "inbox_add_run", BIND("token", task->token),
               BIND("submission_id", task->submission_id), BIND("proposed", task->proposed),
               BIND("sha256", task->sha256), BIND("cases_version", cases_version),
               BIND("flags", testbed->flags), BIND("toolkit", testbed->toolkit),
               BIND("backend", backend_name(backend)), BIND("gpu", testbed->gpu),
               BIND("judged_for", whose_cases(task, result)), BIND("host", host),
               BIND("status", result->status), BIND("detail", result->detail ? result->detail : ""),
               BIND("build_log", buffer_text(&result->build_log)));
}

static void add_details(struct store *store, const struct task *task,
                        const struct run_result *result)
{
    static const char *const PHASES[] = {"build", "wait", "untimed", "retry", "timed", "audit"};
    for (size_t i = 0; i < result->case_count; i++)
        if (result->cases[i].judgement.verdict != VERDICT_NONE)
            add_case(store, &result->cases[i]);
    for (size_t i = 0; i < result->finding_count; i++) {
        const struct finding *finding = &result->findings[i];
        store_exec(store, "inbox_add_evidence", BIND("problem", finding->problem),
                   BIND("rule", finding->rule), BIND("severity", finding->severity),
                   BIND("detail", finding->detail));
    }
    for (size_t i = 0; task->submission_id && i < result->source_count; i++)
        store_exec(store, "inbox_add_source", BIND("path", result->sources[i].path),
                   BIND("content", &result->sources[i].content));
    for (size_t i = 0; i < result->file_count; i++) {
        const struct handed_in_file *file = &result->files[i];
        store_exec(store, "inbox_add_file", BIND("path", file->path), BIND("bytes", file->bytes),
                   BIND("text", &file->text), BIND("document", file->document));
    }
    for (size_t i = 0; i < result->drift_count; i++)
        store_exec(store, "inbox_add_drift", BIND("drift", result->drifts[i]));
    if (result->control_case)
        store_exec(store, "inbox_add_control_case", BIND_CASE(result->control_case),
                   BIND("usual_ms", result->control_ms));
    for (int phase = 0; phase < PHASE_COUNT; phase++)
        store_exec(store, "inbox_add_cost", BIND("first_round", task->first_round),
                   BIND("phase", PHASES[phase]), BIND("ms", result->phase_ms[phase]));
}

char *inbox_path(const char *results_path, const struct task *task)
{
    return xasprintf("%s/inbox/%s-%d.db", results_path, task->token, task->first_round);
}

int inbox_write(const char *results_path, const char *cases_version, const struct testbed *testbed,
                const struct task *task, const struct run_result *result, struct error *err)
{
    SCOPED_PARCEL struct parcel parcel = {0};
    if (parcel_create(&parcel, err))
        return -1;
    add_run(parcel.store, cases_version, testbed, task, result);
    add_details(parcel.store, task, result);
    SCOPED_FREE char *path = inbox_path(results_path, task);
    return parcel_send(&parcel, path, err);
}
