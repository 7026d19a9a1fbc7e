/* Whose fault a failed case is. The rule is in judge/canary.h, and this keeps it cheap.
 *
 * A class fails hundreds of cases, and each new process costs a start of CUDA. But a submission
 * fails in only a few ways, so the canary and the second try are spent on the first failure of each
 * kind. A fault of the machine shows as a kind of its own, such as a short file among wrong values.
 * One that sets in later and stays is found by a last run of the canary. */
#include "judge/trial.h"

#include "judge/canary.h"
#include "judge/causes.h"

/* A machine causes crashes, CUDA errors, time-outs and spoilt files, but not a wrong number that a
 * function returned with no error. */
static bool could_be_the_machine(const struct trial *trial, const struct judgement *judgement)
{
    if (judgement->verdict == VERDICT_WRONG_ANSWER)
        return trial->judging->machine->style->writes_files;
    return verdict_is_failure(judgement->verdict) && judgement->verdict != VERDICT_NOT_BUILT;
}

/* It can also make the emulator give up, which costs the case's points until a GPU has run it. */
static bool needs_last_canary(const struct trial *trial, const struct judgement *judgement)
{
    return could_be_the_machine(trial, judgement) ||
           (judgement->verdict == VERDICT_NEEDS_GPU && !judgement->too_large);
}

static bool is_lack_of_time_or_memory(const struct judgement *judgement)
{
    return judgement->verdict == VERDICT_TIMED_OUT || judgement->verdict == VERDICT_OUT_OF_MEMORY;
}

bool blame_defers(const struct trial *trial, const struct judgement *judgement)
{
    return !trial->alone && (judgement->never_started || is_lack_of_time_or_memory(judgement) ||
                             (trial->canary_failed && could_be_the_machine(trial, judgement)));
}

static int run_canary(struct trial *trial, const struct testcase *like, struct error *err)
{
    trial_restart_all(trial);
    if (trial->judging->machine->style->writes_files && scratch_check_room(err))
        return -1;
    return canary_run(trial->judging->machine, trial->judging->slot, like, err);
}

int blame_weigh(struct trial *trial, struct tries *tries, const struct judgement *judgement,
                struct error *err)
{
    bool was_fresh = tries->is_fresh;
    tries->again = false;
    if (!verdict_is_failure(judgement->verdict) || blame_defers(trial, judgement))
        return 0;
    tries->is_fresh = true;
    tries->again = !was_fresh;
    if (!was_fresh || !could_be_the_machine(trial, judgement))
        return 0;

    /* A runner that does not start costs all the other cases, so that is never taken on trust. */
    SCOPED_FREE char *kind = cause_kind(judgement);
    if (!judgement->never_started &&
        (list_has(&trial->proven_kinds, kind) ||
         (trial->is_second_try && is_lack_of_time_or_memory(judgement))))
        return 0;
    if (tries->canary_passed) {
        list_add(&trial->proven_kinds, kind);
        return 0;
    }
    tries->again = tries->canary_passed = run_canary(trial, tries->test, err) == 0;
    /* Beside others, it may be a neighbour who has filled the card. */
    trial->canary_failed = !tries->canary_passed;
    return trial->canary_failed && trial->alone ? -1 : 0;
}

int blame_run_deferred(struct trial *trial, struct error *err)
{
    bool any = false;
    for (size_t i = 0; i < trial->result->case_count; i++) {
        const struct case_result *outcome = &trial->result->cases[i];
        any |= case_is_open(outcome) && !trial_takes_samples(trial, outcome->test);
    }
    if (!any)
        return 0;
    if (run_canary(trial, NULL, err))
        return -1;
    trial->is_second_try = true;
    int status = untimed_run(trial, err);
    trial->is_second_try = false;
    return status;
}

const struct testcase *blame_find_largest(const struct trial *trial)
{
    const struct testcase *largest = NULL;
    for (size_t i = 0; i < trial->result->case_count; i++) {
        const struct case_result *outcome = &trial->result->cases[i];
        if (needs_last_canary(trial, &outcome->judgement) &&
            (!largest || outcome->test->plan.output_bytes[0] > largest->plan.output_bytes[0]))
            largest = outcome->test;
    }
    return largest;
}

int blame_settle(struct trial *trial, struct error *err)
{
    const struct testcase *largest = blame_find_largest(trial);
    return largest ? run_canary(trial, largest, err) : 0;
}
