/* inbox_post: the worker's side. */
#include "dispatch/inbox.h"

#include <unistd.h>

#include "base/files.h"

static void add_case(struct store *store, const struct case_result *outcome)
{
    const char *problem = outcome->test->exercise->name, *name = outcome->test->name;
    const struct judgement *judgement = &outcome->judgement;
    store_exec_positional(store, "post_verdict", "ttttttt", problem, name,
                          verdict_name(judgement->verdict), judgement->detail, judgement->warning,
                          judgement->output, outcome->unranked ? outcome->unranked : "");
    for (size_t i = 0; i < outcome->sample_count; i++) {
        const struct sample *sample = &outcome->samples[i];
        store_exec_positional(store, "post_sample", "ttiidi", problem, name, sample->round,
                              sample->call, sample->ms, sample->steady);
    }
    if (*judgement->remark)
        store_exec_positional(store, "post_remark", "ttt", problem, name, judgement->remark);
    if (outcome->measure_per_ms)
        store_exec_positional(store, "post_measure", "tttd", problem, name,
                              outcome->test->plan.measure, outcome->measure_per_ms);
    const struct baseline *baseline = &outcome->baseline;
    if (baseline->threads)
        store_exec_positional(store, "post_baseline", "ttddii", problem, name, baseline->one_ms,
                              baseline->all_ms, baseline->threads, baseline->estimated);
    const struct trace *trace = outcome->trace;
    if (trace && trace->has_times)
        store_exec_positional(store, "post_profile", "ttddddl", problem, name,
                              (double)trace->kernel_ns / 1e6, (double)trace->copy_ns / 1e6,
                              (double)trace->allocation_ns / 1e6, (double)trace->host_ns / 1e6,
                              (int64_t)trace->launches);
}

static void add_run(struct store *store, const struct workshop *workshop, const struct task *task,
                    const struct result *result)
{
    static const char *const PHASES[] = {"build", "wait", "untimed", "retry", "timed", "audit"};
    const struct station *station = &workshop->station;
    char host[64] = "";
    gethostname(host, sizeof host - 1);
    store_exec_positional(
        store, "post_run", "tlitttttttttt", task->token, task->submission_id, task->proposed,
        task->sha256, station->assignment->version, workshop->flags, station->toolkit.version,
        backend_name(station->toolkit.backend), station_device(station), host, result->status,
        result->detail ? result->detail : "", buffer_text(&result->build_log));
    for (size_t i = 0; i < result->case_count; i++)
        if (result->cases[i].judgement.verdict != VERDICT_NONE)
            add_case(store, &result->cases[i]);
    for (size_t i = 0; i < result->finding_count; i++) {
        const struct finding *finding = &result->findings[i];
        store_exec_positional(store, "post_evidence", "tttt", finding->problem, finding->rule,
                              finding->severity, finding->detail);
    }
    for (size_t i = 0; task->submission_id && i < result->source_count; i++)
        store_exec_positional(store, "post_source", "tb", result->sources[i].path,
                              &result->sources[i].content);
    for (size_t i = 0; i < result->drift_count; i++)
        store_exec_positional(store, "post_control", "d", result->drifts[i]);
    if (result->control_case)
        store_exec_positional(store, "post_control_case", "ttd",
                              result->control_case->exercise->name, result->control_case->name,
                              result->control_ms);
    for (int phase = 0; phase < PHASE_COUNT; phase++)
        store_exec_positional(store, "post_cost", "itd", task->first_round, PHASES[phase],
                              result->phase_ms[phase]);
}

int inbox_post(const struct workshop *workshop, const struct task *task,
               const struct result *result, struct error *err)
{
    /* It is made on the local disk, since SQLite cannot be trusted on a shared one. */
    SCOPED_SCRATCH struct scratch scratch = {0};
    if (scratch_make(&scratch, err))
        return -1;
    SCOPED_FREE char *made = path_join(scratch.path, "result.db");
    SCOPED_STORE struct store *store = store_open(made, err);
    if (!store)
        return -1;
    store_exec(store, "post_begin");
    store_begin(store);
    add_run(store, workshop, task, result);
    if (store_commit(store, err))
        return -1;
    store_close(&store);
    SCOPED_FREE char *posted =
        xasprintf("%s/inbox/%s-%d.db", workshop->results_path, task->token, task->first_round);
    return file_copy_durably(made, posted, err);
}
