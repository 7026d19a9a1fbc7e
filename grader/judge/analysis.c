#include "judge/analysis.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/fork.h"
#include "judge/audit.h"

/* It has time, and the runners beside it have limits. */
enum { NICENESS = 10 };

int subject_open(const struct subject *subject, unsigned listeners, struct session *session,
                 struct error *err)
{
    size_t bytes = run_result_runner_bytes(subject->result, subject->exercise);
    if (session_open(session, subject->judging, bytes, subject->program, NULL, err))
        return -1;
    session->runner.listeners = listeners;
    return 0;
}

int subject_call(const struct subject *subject, struct session *session,
                 const struct testcase *test, unsigned conditions, int64_t budget,
                 struct judgement *judgement, struct error *err)
{
    SCOPED_FIXTURE struct fixture fixture = {0};
    struct call call = {.fixture = &fixture,
                        .conditions = conditions,
                        .limit_ms = audit_long_limit_ms(subject->judging->machine->assignment),
                        .instruction_budget = (uint64_t)budget};
    if (fixture_open(&fixture, subject->judging, test, err))
        return -1;
    return session_call(session, &call, judgement, err);
}

static int survey(struct analysis_report *report, const struct judging *judging,
                  const struct binaries *binaries, const struct run_result *result,
                  struct error *err)
{
    const struct assignment *assignment = judging->machine->assignment;
    for (size_t i = 0; i < assignment->exercise_count; i++) {
        struct subject subject = {judging, &assignment->exercises[i], binaries->runners[i], result};
        if (subject.program && (checking_survey(&subject, &report->exercises[i], err) ||
                                counting_survey(&subject, &report->exercises[i].work, err)))
            return -1;
    }
    return 0;
}

/* The solution's second build, beside a GPU. */
struct emulation {
    struct turn turn;
    struct gpu_slot slot;
    struct judging judging;
    struct binaries binaries;
};

static void emulation_close(struct emulation *emulation)
{
    binaries_free(&emulation->binaries);
    slot_close(&emulation->slot);
    turn_end(&emulation->turn);
}

static int emulation_open(struct emulation *emulation, const struct judging *on_gpu,
                          const struct binaries *built, const struct run_result *result,
                          struct error *err)
{
    if (on_gpu->slot->cores.crowded && turn_take(&emulation->turn, on_gpu->slot->gpu, false, err))
        return -1;
    const struct machine *machine = on_gpu->machine->emulated;
    slot_open(&emulation->slot, machine, 0);
    emulation->judging = *on_gpu;
    emulation->judging.machine = machine;
    emulation->judging.slot = &emulation->slot;
    SCOPED_FREE char *kept = built->kept ? xasprintf("%s.emulated", built->kept) : NULL;
    struct origin origin = {.tree = built->tree, .source = built->source, .kept = kept};
    return binaries_build_once(&emulation->binaries, machine, &origin, result, err);
}

static int build_and_survey(struct analysis_report *report, const struct judging *on_gpu,
                            const struct binaries *built, const struct run_result *result,
                            struct error *err)
{
    cores_move_to(&on_gpu->slot->cores.others);
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + NICENESS);
    SCOPED(emulation_close) struct emulation emulation = {0};
    if (emulation_open(&emulation, on_gpu, built, result, err))
        return -1;
    report->is_unbuilt = emulation.binaries.build.failure;
    return report->is_unbuilt
               ? 0
               : survey(report, &emulation.judging, &emulation.binaries, result, err);
}

int analysis_start(struct analysis *analysis, const struct judging *judging,
                   const struct binaries *binaries, const struct run_result *result,
                   struct error *err)
{
    const struct machine *machine = judging->machine;
    if (judging->slot->gpu && !machine->emulated)
        return 0;
    size_t bytes = sizeof *analysis->report +
                   machine->assignment->exercise_count * sizeof(struct exercise_report);
    struct analysis_report *report = memory_share(bytes, err);
    *analysis = (struct analysis){report, bytes, 0};
    if (!report || !judging->slot->gpu)
        return report ? 0 : -1;
    pid_t pid = fork_bound();
    if (pid == 0) {
        report->has_failed = build_and_survey(report, judging, binaries, result, &report->trouble);
        _exit(0);
    }
    analysis->pid = pid < 0 ? 0 : pid;
    return pid < 0 ? error_errno(err, "cannot start the emulator's checks") : 0;
}

int analysis_finish(struct analysis *analysis, const struct judging *judging,
                    const struct binaries *binaries, struct run_result *result, struct error *err)
{
    const struct assignment *assignment = judging->machine->assignment;
    struct analysis_report *report = analysis->report;
    if (analysis->pid && fork_wait(&analysis->pid))
        return error_set(err, "the process for the emulator's checks was killed");
    if (report && report->has_failed)
        return error_set(err, "cannot run the emulator's checks: %s", report->trouble.text);
    if (report && !judging->slot->gpu && survey(report, judging, binaries, result, err))
        return -1;
    result->is_unanalysed = report && report->is_unbuilt;
    for (size_t i = 0; i < assignment->exercise_count; i++) {
        struct subject subject = {judging, &assignment->exercises[i], binaries->runners[i], result};
        if (report)
            checking_report(&report->exercises[i], assignment->checks, result);
        if (!judging->slot->gpu && subject.program && checking_explain(&subject, result, err))
            return -1;
    }
    return 0;
}

int analysis_compare(const struct judging *judging, const struct binaries *binaries,
                     const struct run_result *result, const struct testcase *test,
                     enum sparing *sparing, struct error *err)
{
    *sparing = SPARING_UNKNOWN;
    SCOPED(emulation_close) struct emulation emulation = {0};
    if (judging->slot->gpu) {
        if (!judging->machine->emulated || result->is_unanalysed)
            return 0;
        if (emulation_open(&emulation, judging, binaries, result, err))
            return -1;
        judging = &emulation.judging;
        binaries = &emulation.binaries;
    }
    const struct exercise *exercise = test->exercise;
    struct subject subject = {judging, exercise,
                              binaries->runners[exercise - judging->machine->assignment->exercises],
                              result};
    return subject.program ? counting_compare(&subject, test, sparing, err) : 0;
}

void analysis_close(struct analysis *analysis)
{
    fork_kill(&analysis->pid);
    if (analysis->report)
        munmap(analysis->report, analysis->bytes);
    *analysis = (struct analysis){0};
}
