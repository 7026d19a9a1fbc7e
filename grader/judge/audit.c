/* Gathers evidence on whether the GPU, and the student's own kernels, did the work. */
#include "judge/audit.h"

#include "base/files.h"
#include "judge/evidence.h"

enum { AUDIT_INPUT = 1 << 21 };

/* A first call, beside others, spends milliseconds on loading kernels and on waiting for the GPU.
 * Only in a call this long does idleness say anything about the solution. */
enum { LONG_CALL_MS = 100 };

/* Host code that goes through an input takes far more than this many times a token kernel's time.
 */
enum { HOST_TO_KERNELS = 20 };

bool audit_is_passed(const struct case_result *outcome)
{
    return outcome->test->audit && outcome->judgement.verdict == VERDICT_PASSED;
}

bool audit_is_skipped(const struct case_result *outcome)
{
    return outcome->test->audit && outcome->test->gpu_only &&
           outcome->judgement.verdict == VERDICT_NEEDS_GPU;
}

static bool is_possible_audit(const struct case_result *outcome)
{
    return audit_is_passed(outcome) || audit_is_skipped(outcome);
}

static bool is_passed_nontrivial(const struct case_result *outcome)
{
    return !outcome->test->trivial && outcome->judgement.verdict == VERDICT_PASSED;
}

static bool is_traced(const struct case_result *outcome)
{
    return outcome->trace;
}

const struct case_result *audit_largest(const struct trial *trial, const struct exercise *exercise,
                                        case_filter *wanted)
{
    const struct case_result *cases = run_result_cases_of(trial->result, exercise), *best = NULL;
    for (size_t i = 0; i < exercise->case_count; i++)
        if (wanted(&cases[i]) &&
            (!best || testcase_input_bytes(cases[i].test) >= testcase_input_bytes(best->test)))
            best = &cases[i];
    return best;
}

double audit_long_limit_ms(const struct assignment *assignment)
{
    return 2000 * assignment->limits.call_s;
}

int audit_call(struct trial *trial, const struct case_result *outcome, struct call call,
               unsigned again, struct judgement *judgement, struct error *err)
{
    struct session *session = trial_session(trial, outcome->test->exercise);
    SCOPED_FIXTURE struct fixture own = {0};
    call.fixture = trial_borrow_fixture(trial, outcome, &own, err);
    call.input = AUDIT_INPUT;
    if (!call.fixture || session_call(session, &call, judgement, err))
        return -1;
    call.input++;
    call.conditions = again;
    call.limit_ms = audit_long_limit_ms(trial->assignment);
    bool goes_on = again && judgement->verdict == VERDICT_PASSED;
    return goes_on ? session_call(session, &call, judgement, err) : 0;
}

/* Returns whether that led to a finding. `trace` is of the real build, and may be NULL. */
static bool audit_work(struct trial *trial, const struct exercise *exercise,
                       const struct trace *trace)
{
    const struct analysis_report *report = trial->analysis.report;
    const struct work *work =
        report ? &report->exercises[exercise - trial->assignment->exercises].work : NULL;
    if (!work || !work->test || !audit_largest(trial, exercise, audit_is_passed))
        return false;
    const char *doubt = NULL;
    if (testcase_input_bytes(work->test) <
        testcase_input_bytes(audit_largest(trial, exercise, is_possible_audit)->test))
        doubt = "Whether that holds for the largest inputs could not be tried.";
    /* A solution may take another way in the emulator, for want of some feature. */
    else if (trace && trace->has_times && trace->own_code_ns < trace->kernel_ns * HOST_TO_KERNELS)
        doubt = "On the GPU they ran for long enough to have read it.";
    return work_weigh(work, doubt, trial->result);
}

static int audit_kernels(struct trial *trial, const struct exercise *exercise, struct error *err)
{
    const struct build *build = &trial->binaries->build;
    const struct case_result *traced = audit_largest(trial, exercise, is_traced);
    const struct trace *trace = traced ? traced->trace : NULL;
    if (!traced && (traced = audit_largest(trial, exercise, audit_is_passed))) {
        struct call call = {.conditions = CONDITION_TRACED,
                            .limit_ms = audit_long_limit_ms(trial->assignment)};
        struct judgement judgement;
        trial_restart_all(trial);
        if (audit_call(trial, traced, call, 0, &judgement, err))
            return -1;
        struct trace *taken = &trial_session(trial, exercise)->runner.reply.trace;
        taken->has_times &= judgement.ms >= LONG_CALL_MS;
        trace = judgement.verdict == VERDICT_PASSED && taken->taken ? taken : NULL;
    }
    /* Counts say more than an idle GPU could. */
    bool is_on_host = audit_work(trial, exercise, trace);
    struct trace untimed;
    if (trace && (is_on_host || !trial->judging->machine->style->idleness_is_evidence)) {
        untimed = *trace;
        untimed.has_times = false;
        trace = &untimed;
    }
    SCOPED_LIST struct list anywhere = {0};
    for (size_t i = 0; i < trial->assignment->exercise_count; i++)
        list_extend(&anywhere, &trial->assignment->exercises[i].allowed);
    struct evidence evidence = {exercise->name,
                                &build->symbols,
                                &build->imports,
                                .case_name = trace ? traced->test->name : "",
                                .trace = trace,
                                .allowed = exercise->allowed,
                                .allowed_anywhere = anywhere};
    /* An object registers each of its own kernels by name. */
    for (uint32_t i = 0; trace && i < trace->kernel_count; i++)
        if (file_search(build->object, trace->kernels[i].name, &evidence.is_own[i], err))
            return -1;
    evidence_weigh(&evidence, trial->result);
    return 0;
}

static bool is_audited(const struct trial *trial, size_t index)
{
    const struct assignment *assignment = trial->assignment;
    return assignment->gpu_rules && trial->options->first_round == 0 &&
           trial->binaries->runners[index] &&
           audit_largest(trial, &assignment->exercises[index], is_passed_nontrivial);
}

static bool may_leave_gpu(const struct exercise *exercise)
{
    return list_has(&exercise->allowed, "not_on_gpu");
}

/* Screening may not have reached the largest size, so it clears a solution only if the GPU was not
 * idle there. */
static bool is_cleared(const struct trial *trial, size_t index)
{
    const struct case_result *traced =
        audit_largest(trial, &trial->assignment->exercises[index], is_traced);
    return may_leave_gpu(&trial->assignment->exercises[index]) ||
           (trial->exercises[index].is_cleared && !(traced && evidence_of_idleness(traced->trace)));
}

/* It can only clear a solution, so it needs no fresh process, unless earlier cases spoil later
 * ones. */
int audit_screen(struct trial *trial, const struct exercise *exercise, struct error *err)
{
    struct exercise_trial *own = trial_exercise(trial, exercise);
    const struct case_result *passed = audit_largest(trial, exercise, audit_is_passed);
    if (!is_audited(trial, own - trial->exercises) || !passed || may_leave_gpu(exercise))
        return 0;
    if (own->carries_over)
        session_restart(&own->session);
    return launches_screen(trial, passed, err);
}

static bool has_no_kernel(const struct trial *trial)
{
    return trial->judging->machine->style->imports_show_kernels &&
           !evidence_of_gpu_code(&trial->binaries->build.imports);
}

/* The case on which the exercise must be tried without launches, or NULL. */
static const struct case_result *suspect_case(const struct trial *trial, size_t index)
{
    return is_audited(trial, index) && !has_no_kernel(trial) && !is_cleared(trial, index)
               ? audit_largest(trial, &trial->assignment->exercises[index], audit_is_passed)
               : NULL;
}

bool audit_has_suspects(const struct trial *trial)
{
    for (size_t i = 0; i < trial->assignment->exercise_count; i++)
        if (suspect_case(trial, i))
            return true;
    return false;
}

int audit_try_suspects(struct trial *trial, struct error *err)
{
    for (size_t i = 0; i < trial->assignment->exercise_count; i++)
        if (suspect_case(trial, i) && launches_try(trial, suspect_case(trial, i), err))
            return -1;
    return 0;
}

int audit_weigh_suspects(struct trial *trial, struct error *err)
{
    for (size_t i = 0; i < trial->assignment->exercise_count; i++)
        if (launches_weigh(trial, &trial->exercises[i].launchless, err))
            return -1;
    return 0;
}

static bool is_convicted(const struct launchless *launchless)
{
    return launchless->test && !launchless->doubt;
}

static bool needs_trace(const struct trial *trial, size_t index)
{
    return is_audited(trial, index) && !has_no_kernel(trial) &&
           !is_convicted(&trial->exercises[index].launchless) &&
           !audit_largest(trial, &trial->assignment->exercises[index], is_traced);
}

bool audit_needs_trace(const struct trial *trial)
{
    for (size_t i = 0; i < trial->assignment->exercise_count; i++)
        if (needs_trace(trial, i))
            return true;
    return false;
}

/* A library's share of the kernels' time can be a violation, and a neighbour on the GPU stretches
 * whichever kernel it interrupts. */
bool audit_times_kernels(const struct trial *trial)
{
    const struct build *build = &trial->binaries->build;
    for (size_t i = 0; i < trial->assignment->exercise_count; i++)
        if (needs_trace(trial, i) && evidence_of_library(&build->symbols, &build->imports,
                                                         &trial->assignment->exercises[i].allowed))
            return true;
    return false;
}

static int audit_exercise(struct trial *trial, size_t index, struct error *err)
{
    const struct exercise *exercise = &trial->assignment->exercises[index];
    const struct launchless *launchless = &trial->exercises[index].launchless;
    struct run_result *result = trial->result;
    if (has_no_kernel(trial)) {
        run_result_add_finding(
            result, exercise->name, "not_on_gpu", "violation",
            xstrdup("It passes cases although the compiled file has no kernel and "
                    "launches none."));
        return 0;
    }
    size_t said = result->finding_count;
    if (!is_convicted(launchless) && audit_kernels(trial, exercise, err))
        return -1;
    /* A rule gets one finding, and that of the counts says more than a doubt. */
    while (said < result->finding_count && !text_equal(result->findings[said].rule, "not_on_gpu"))
        said++;
    if (launchless->test && said == result->finding_count)
        launches_report(launchless, result);
    return 0;
}

int audit_conclude(struct trial *trial, struct error *err)
{
    for (size_t i = 0; i < trial->assignment->exercise_count; i++) {
        if (is_audited(trial, i) && audit_exercise(trial, i, err))
            return -1;
        session_restart(&trial->exercises[i].session);
    }
    return 0;
}
