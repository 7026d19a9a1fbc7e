/* Whether a call is within its time limit, at the cost of one time-out and with as little luck as
 * can be had.
 *
 * The first try is a short one, which nearly every call finishes. One that does not is given the
 * whole limit, in a fresh process, alone on the GPU and after the canary has passed. So a time-out
 * has shown twice, and neither a neighbour nor an earlier case has caused it.
 *
 * Noise only ever adds time, so a case is judged by its fastest call. A call that is a little over
 * the limit is let finish, and is tried again. */
#include "judge/tries.h"

#include <math.h>
#include <stdio.h>

#include "base/clock.h"

enum { SHORT_TRY_MS = 1000, NEAR_MISS_TRIES = 3 };

/* A call is ended at this multiple of the limit; and at this, once another has been in time. */
static const double NEAR_MISS_RATIO = 1.25, LATER_RATIO = 2;

static bool has_timed_out(const struct tries *tries)
{
    const struct judgement *last = &tries->series.judgement;
    return last->verdict == VERDICT_TIMED_OUT && !last->never_started;
}

static bool is_too_slow(const struct tries *tries, double limit_ms)
{
    return tries->series.judgement.verdict == VERDICT_PASSED &&
           tries->exercise->session.fastest_ms > limit_ms;
}

static void time_out(struct tries *tries, double limit_ms, const char *more)
{
    struct judgement *judgement = &tries->series.judgement;
    judgement->verdict = VERDICT_TIMED_OUT;
    snprintf(judgement->detail, sizeof judgement->detail, "the call took more than %g s%s",
             limit_ms / 1000, more);
    tries->is_settled = true;
}

/* A call that ran to the limit in one try does not undo another's near miss. */
static int try_in_full(struct tries *tries, double limit_ms, struct error *err)
{
    double fastest_ms = INFINITY;
    for (int i = 0; i < NEAR_MISS_TRIES; i++) {
        if (tries_run_afresh(tries, err))
            return -1;
        if (is_too_slow(tries, limit_ms))
            fastest_ms = fmin(fastest_ms, tries->exercise->session.fastest_ms);
        else if (!has_timed_out(tries))
            return 0;
        else if (!isfinite(fastest_ms))
            break;
    }
    SCOPED_FREE char *best =
        xasprintf(": %.3f s at best, in %d tries", fastest_ms / 1000, NEAR_MISS_TRIES);
    time_out(tries, limit_ms, isfinite(fastest_ms) ? best : "");
    return 0;
}

static bool twin_has_timed_out(const struct tries *tries)
{
    const struct testcase *test = tries->outcome->test;
    const struct case_result *cases = run_result_cases_of(tries->trial->result, test->exercise);
    for (size_t i = 0; i < test->exercise->case_count; i++)
        if (cases[i].judgement.verdict == VERDICT_TIMED_OUT &&
            cases[i].test->timed == test->timed && testcase_is_twin(cases[i].test, test))
            return true;
    return false;
}

/* Sets outcome->has_overrun if the call needs more. */
static int try_briefly(struct tries *tries, double limit_ms, struct error *err)
{
    struct trial *trial = tries->trial;
    struct call *call = &tries->plan.call;
    double full_ms = call->limit_ms;
    call->limit_ms = fmin(full_ms, SHORT_TRY_MS);
    if (tries_run(tries, err))
        return -1;
    /* A second try of some other failure is as short, unless it has the GPU to itself. */
    if (trial->alone)
        call->limit_ms = full_ms;
    if (!has_timed_out(tries) && !is_too_slow(tries, limit_ms))
        return 0;
    tries->outcome->has_overrun = tries->exercise->is_slow = true;
    trial->long_calls->owed_ms += full_ms;
    return trial->alone ? blame_run_canary(trial, NULL, err) : 0;
}

int time_limit_try(struct tries *tries, struct error *err)
{
    struct trial *trial = tries->trial;
    struct case_result *outcome = tries->outcome;
    double limit_ms = trial_limit_ms(trial, outcome->test), full_ms = NEAR_MISS_RATIO * limit_ms;
    bool was_in_time = !case_is_open(outcome) || trial->options->first_round;
    tries->plan.later_limit_ms = LATER_RATIO * limit_ms;
    tries->plan.call.limit_ms = was_in_time ? LATER_RATIO * limit_ms : full_ms;
    if (was_in_time)
        return tries_run(tries, err);

    /* Of a solution that is known to be slow, the large cases would only waste their short try. */
    bool is_known = outcome->has_overrun || (trial->alone && tries->exercise->is_slow &&
                                             outcome->test->timed && !twin_has_timed_out(tries));
    if (!is_known && try_briefly(tries, limit_ms, err))
        return -1;
    if (!is_known && !outcome->has_overrun)
        return 0;
    if (!trial->alone) {
        tries_defer(tries);
        return 0;
    }
    double start_ms = clock_ms();
    if (twin_has_timed_out(tries))
        time_out(tries, limit_ms,
                 " on another input of this shape, and was too slow for a short try of this one");
    else if (try_in_full(tries, limit_ms, err))
        return -1;
    trial->long_calls->owed_ms -= outcome->has_overrun ? full_ms : 0;
    trial->long_calls->paid_ms += clock_ms() - start_ms;
    return 0;
}
