/* What a wrong answer counts for, when another try of the same input may be right.
 *
 * One in a fresh process is final. One after other cases is excused only if they caused it, and
 * that is put to the test: it must come back each time that their calls are repeated, and never
 * without them. Otherwise the answer comes and goes, and the right ones were luck. */
#include "judge/tries.h"

#include <stdio.h>
#include <string.h>

/* With these, an answer that is wrong by chance is excused once in 30 times at worst. */
enum { REPLAYS = 2, CONFIRMATIONS = 3 };

/* A final wrong answer is repeated only to tell the student more, so only if that is cheap. */
enum { REPEATS = 2, CHEAP_MS = 100 };

static const char CARRIES_OVER[] =
    "passed in a fresh process, but failed after earlier cases: look for memory that is read "
    "before it is written, or for static state";

static const char COMES_AND_GOES_WHEN_TIMED[] =
    "Its answer comes and goes when it is timed: the same input was wrong in one try and right in "
    "another. Look for a race, a missing wait, or memory that is read before it is written.";

static enum verdict latest(const struct tries *tries)
{
    return tries->series.judgement.verdict;
}

static bool is_timed(const struct tries *tries)
{
    return tries->plan.call.conditions & CONDITION_TIMED &&
           tries->trial->judging->machine->style->has_timed_condition;
}

static void call_it_erratic(struct tries *tries, const struct judgement *wrong)
{
    struct judgement *judgement = &tries->series.judgement;
    *judgement = *wrong;
    snprintf(judgement->detail, sizeof judgement->detail,
             "%.800s. The answer comes and goes: the same input was right in another try. Look for "
             "a race, or for memory that is read before it is written",
             wrong->detail);
}

static int repeat_past(struct trial *trial, const struct past_try *past, struct error *err)
{
    const struct testcase *test = past->outcome->test;
    struct tries again = {trial, past->outcome, trial_exercise(trial, test->exercise), past->plan,
                          .is_series = past->is_series};
    SCOPED_FIXTURE struct fixture own = {0};
    again.plan.call.fixture = trial_borrow_fixture(trial, past->outcome, &own, err);
    return again.plan.call.fixture ? tries_run(&again, err) : -1;
}

/* If the earlier calls do not get as far as before, the student has the benefit of the doubt. */
static int replay(struct tries *tries, const struct past_try *past, size_t count, bool *comes_back,
                  struct error *err)
{
    struct session *session = &tries->exercise->session;
    *comes_back = true;
    session_restart(session);
    for (size_t i = 0; i < count; i++) {
        if (repeat_past(tries->trial, &past[i], err))
            return -1;
        if (session_is_fresh(session))
            return 0;
    }
    if (tries_run(tries, err))
        return -1;
    *comes_back = latest(tries) != VERDICT_PASSED;
    return 0;
}

enum cause { CAUSE_OWN, CAUSE_CHANCE, CAUSE_EARLIER_CASES };

/* For CAUSE_OWN the latest try is a failure in a fresh process. For CAUSE_EARLIER_CASES it has
 * passed in one. */
static int find_cause(struct tries *tries, const struct past_try *past, size_t count,
                      enum cause *cause, struct error *err)
{
    *cause = CAUSE_OWN;
    if (tries_run_afresh(tries, err))
        return -1;
    /* A passing crash or delay in between must not erase the wrong answer. */
    if (latest(tries) != VERDICT_PASSED && !tries_ended_wrong(tries) &&
        tries_run_afresh(tries, err))
        return -1;
    if (latest(tries) != VERDICT_PASSED)
        return 0;
    struct series passed = tries->series;
    *cause = CAUSE_CHANCE;
    if (!count)
        return 0;
    for (int i = 0; i < REPLAYS; i++) {
        bool comes_back;
        if (replay(tries, past, count, &comes_back, err) ||
            (comes_back && tries_run_afresh(tries, err)))
            return -1;
        if (!comes_back || latest(tries) == VERDICT_WRONG_ANSWER)
            return 0;
    }
    *cause = CAUSE_EARLIER_CASES;
    tries->series = passed;
    tries->exercise->carries_over = true;
    if (!*passed.judgement.warning)
        strcpy(tries->series.judgement.warning, CARRIES_OVER); // NOLINT: it fits
    return 0;
}

static int look_for_luck(struct tries *tries, struct error *err)
{
    const struct judgement wrong = tries->series.judgement;
    bool is_cheap = tries->trial->judging->slot->gpu && !tries->is_series && wrong.ms < CHEAP_MS;
    for (int i = 0; is_cheap && i < REPEATS && latest(tries) == VERDICT_WRONG_ANSWER; i++)
        if (tries_run(tries, err))
            return -1;
    if (latest(tries) == VERDICT_PASSED)
        call_it_erratic(tries, &wrong);
    else
        tries->series.judgement = wrong;
    return 0;
}

/* Repeats a pass in fresh processes. It stands unless one of them is a wrong answer. */
static int confirm(struct tries *tries, struct error *err)
{
    struct series passed = tries->series;
    for (int i = 0; i < CONFIRMATIONS; i++) {
        if (tries_run_afresh(tries, err))
            return -1;
        if (latest(tries) == VERDICT_WRONG_ANSWER)
            return 0;
    }
    tries->series = passed;
    return 0;
}

int wrong_answer_try_ordinary(struct tries *tries, struct error *err)
{
    if (!is_timed(tries))
        return 0;
    const struct judgement failure = tries->series.judgement;
    struct tries ordinary = *tries;
    struct series_plan *plan = &ordinary.plan;
    plan->call.conditions = 0;
    plan->call.input += tries->series.inputs_passed_over;
    plan->most = plan->fewest =
        tries->series.count > plan->fewest ? tries->series.count : plan->fewest;
    if (tries_run_afresh(&ordinary, err))
        return -1;
    enum verdict verdict = latest(&ordinary);
    if (!tries->trial->alone && verdict_is_shortage(verdict))
        tries_defer(tries);
    if (verdict != VERDICT_PASSED)
        return 0;
    if (confirm(&ordinary, err))
        return -1;
    session_restart(&tries->exercise->session);
    if (latest(&ordinary) != VERDICT_PASSED) {
        call_it_erratic(tries, &ordinary.series.judgement);
        return 0;
    }
    struct judgement *judgement = &tries->series.judgement;
    memcpy(judgement->warning, failure.detail, sizeof judgement->warning);
    judgement->verdict = VERDICT_PASSED;
    judgement->detail[0] = '\0';
    tries->outcome->unranked = tries->trial->judging->machine->style->only_ordinary;
    return 0;
}

/* Ordinary conditions come first. Most such answers are wrong there too, in a fresh process, and
 * then one try has settled both questions. */
static int weigh_timed(struct tries *tries, const struct past_try *past, size_t count,
                       struct error *err)
{
    if (wrong_answer_try_ordinary(tries, err))
        return -1;
    if (latest(tries) != VERDICT_PASSED)
        return 0;
    struct series unranked = tries->series;
    enum cause cause;
    if (find_cause(tries, past, count, &cause, err))
        return -1;
    if (cause != CAUSE_OWN)
        tries->outcome->unranked = cause == CAUSE_CHANCE ? COMES_AND_GOES_WHEN_TIMED : NULL;
    if (cause != CAUSE_EARLIER_CASES)
        tries->series = unranked;
    return 0;
}

/* The tries that the process served before the latest. Free it. */
static struct past_try *copy_past(const struct tries *tries, size_t *count)
{
    *count = tries->exercise->past_count - 1;
    struct past_try *past = xcalloc(*count + 1, sizeof *past);
    return memcpy(past, tries->exercise->past, *count * sizeof *past);
}

int wrong_answer_excuse(struct tries *tries, bool *is_excused, struct error *err)
{
    size_t count;
    SCOPED_FREE struct past_try *past = copy_past(tries, &count);
    enum cause cause = CAUSE_OWN;
    if (count && find_cause(tries, past, count, &cause, err))
        return -1;
    *is_excused = cause == CAUSE_EARLIER_CASES;
    return 0;
}

int wrong_answer_weigh(struct tries *tries, struct error *err)
{
    const struct judgement wrong = tries->series.judgement;
    size_t count;
    SCOPED_FREE struct past_try *past = copy_past(tries, &count);
    if (is_timed(tries))
        return weigh_timed(tries, past, count, err);
    enum cause cause = CAUSE_OWN;
    if (count && find_cause(tries, past, count, &cause, err))
        return -1;
    if (cause == CAUSE_CHANCE)
        call_it_erratic(tries, &wrong);
    if (cause != CAUSE_OWN)
        return 0;
    return latest(tries) == VERDICT_WRONG_ANSWER ? look_for_luck(tries, err)
                                                 : blame_weigh(tries, err);
}
