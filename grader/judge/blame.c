/* Whose fault a failed case is. The rule is in judge/canary.h, and this keeps it cheap.
 *
 * A class fails hundreds of cases, and each new process costs a start of CUDA. But a submission
 * fails in only a few ways, so the canary and the second try are spent on the first failure of each
 * kind. A fault of the machine shows as a kind of its own, such as a short file among wrong values.
 * One that sets in later and stays is found by a last run of the canary. */
#include "judge/tries.h"

#include <stdio.h>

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

/* Whether a neighbour on the GPU could have caused it. */
static bool must_wait(const struct trial *trial, const struct judgement *judgement)
{
    return !trial->alone && (judgement->never_started || verdict_is_shortage(judgement->verdict) ||
                             (trial->canary_failed && could_be_the_machine(trial, judgement)));
}

int blame_run_canary(struct trial *trial, const struct testcase *like, struct error *err)
{
    trial_restart_all(trial);
    if (trial->judging->machine->style->writes_files && scratch_check_room(err))
        return -1;
    return canary_run(trial->judging->machine, trial->judging->slot, like, err);
}

/* A runner that does not start costs all the other cases, so that is never taken on trust. */
static bool is_proven(const struct trial *trial, const struct judgement *judgement,
                      const char *kind)
{
    return !judgement->never_started &&
           (list_has(&trial->proven_kinds, kind) ||
            (trial->is_second_try && verdict_is_shortage(judgement->verdict)));
}

int blame_weigh(struct tries *tries, struct error *err)
{
    struct trial *trial = tries->trial;
    struct judgement *last = &tries->series.judgement;
    bool was_fresh = tries->was_fresh, canary_passed = false;
    while (verdict_is_failure(last->verdict) && !must_wait(trial, last)) {
        if (tries->was_fresh) {
            SCOPED_FREE char *kind = cause_kind(last);
            if (!could_be_the_machine(trial, last) || is_proven(trial, last, kind))
                return 0;
            if (canary_passed) {
                list_add(&trial->proven_kinds, kind);
                return 0;
            }
            canary_passed = blame_run_canary(trial, tries->outcome->test, err) == 0;
            /* Beside others, it may be a neighbour who has filled the card. */
            if ((trial->canary_failed = !canary_passed) && trial->alone)
                return -1;
            if (!canary_passed)
                break;
        }
        if (tries_run_afresh(tries, err))
            return -1;
    }
    if (verdict_is_failure(last->verdict))
        tries_defer(tries);
    if (last->verdict == VERDICT_PASSED && !was_fresh && !*last->warning)
        snprintf(last->warning, sizeof last->warning,
                 "passed in a fresh process, but failed after earlier cases: look for memory that "
                 "is read before it is written, for static state, or for a race");
    return 0;
}

int blame_clear_machine(struct trial *trial, struct error *err)
{
    return trial_has_open_cases(trial, false) ? blame_run_canary(trial, NULL, err) : 0;
}

int blame_run_deferred(struct trial *trial, struct error *err)
{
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
    return largest ? blame_run_canary(trial, largest, err) : 0;
}
