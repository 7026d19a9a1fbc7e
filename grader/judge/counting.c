/* Counts a solution's work in the emulator, for judge/work.h to weigh.
 *
 * One small case clears nearly everybody. But an honest solution may leave a small input to the
 * host, so one that is suspect there is tried on the largest too. If kernels do little, the
 * emulator soon gets through that; and if they use up its budget, they are not idle. */
#include "judge/analysis.h"

#include "course/cases.h"

/* The audit case with the most input, if that is under `below` bytes; or NULL. */
static const struct testcase *largest_below(const struct subject *subject, size_t below,
                                            bool only_small)
{
    const struct case_result *cases = run_result_cases_of(subject->result, subject->exercise);
    const struct testcase *best = NULL;
    for (size_t i = 0; i < subject->exercise->case_count; i++) {
        const struct testcase *test = cases[i].test;
        if (cases[i].wanted && test->audit && !(only_small && test->gpu_only) &&
            testcase_input_bytes(test) < below &&
            (!best || testcase_input_bytes(test) > testcase_input_bytes(best)))
            best = test;
    }
    return best;
}

/* Leaves work->test NULL unless the call passes. */
static int count_call(const struct subject *subject, const struct testcase *test,
                      unsigned conditions, int64_t budget, struct work *work, enum verdict *verdict,
                      struct error *err)
{
    SCOPED_SESSION struct session session = {0};
    struct judgement judgement;
    if (subject_open(subject, CONDITION_COUNTED, &session, err) ||
        subject_call(subject, &session, test, conditions, budget, &judgement, err))
        return -1;
    const struct reply *reply = &session.runner.reply;
    *verdict = judgement.verdict;
    *work =
        (struct work){*verdict == VERDICT_PASSED ? test : NULL, reply->work, reply->instructions};
    return 0;
}

/* Goes down from the largest case that has at least `least` bytes, until one passes or needs a GPU.
 */
static int count_largest(const struct subject *subject, size_t least, bool only_small,
                         struct work *work, enum verdict *verdict, struct error *err)
{
    *verdict = VERDICT_NONE;
    *work = (struct work){0};
    for (const struct testcase *test = largest_below(subject, SIZE_MAX, only_small);
         test && testcase_input_bytes(test) >= least && !work->test &&
         *verdict != VERDICT_NEEDS_GPU;
         test = largest_below(subject, testcase_input_bytes(test), only_small))
        if (count_call(subject, test, 0, ANALYSIS_BUDGET, work, verdict, err))
            return -1;
    return 0;
}

static bool is_suspect(const struct work *work)
{
    return work->test && work_is_on_host(work);
}

int counting_survey(const struct subject *subject, struct work *suspect, struct error *err)
{
    const struct assignment *assignment = subject->judging->machine->assignment;
    struct work small, large;
    enum verdict verdict;
    if (!assignment->gpu_rules || !assignment->checks)
        return 0;
    if (count_largest(subject, 0, true, &small, &verdict, err))
        return -1;
    /* A search on the host may be too short to show in a small case. */
    if (!is_suspect(&small) && !(small.test && work_reads_part(&small)))
        return 0;
    if (count_largest(subject, testcase_input_bytes(small.test) + 1, false, &large, &verdict, err))
        return -1;
    /* What follows the kernels was not reached on the large case, so that cannot clear it. */
    bool stands = large.test ? is_suspect(&large) || work_scales_on_host(&small, &large)
                             : verdict != VERDICT_NEEDS_GPU || work_is_finished_on_host(&small);
    const struct work *own = is_suspect(&large) ? &large : &small;
    /* What launches nothing is for the audit of the real build, which may differ from this one. */
    if (stands && is_suspect(own) && own->counted.launches)
        *suspect = *own;
    return 0;
}

static int count_both_ways(const struct subject *subject, const struct testcase *test,
                           int64_t budget, enum sparing *sparing, struct error *err)
{
    struct work with, without = {0};
    enum verdict verdict;
    if (count_call(subject, test, 0, budget, &with, &verdict, err) ||
        (with.test && with.counted.launches &&
         count_call(subject, test, CONDITION_NO_LAUNCHES, budget, &without, &verdict, err)))
        return -1;
    *sparing = work_sparing(&without, &with);
    return 0;
}

/* Honest kernels tend to use up the usual budget, and a smaller case then clears them. It cannot
 * convict, so whoever it does not clear gets all that the assignment allows. */
int counting_compare(const struct subject *subject, const struct testcase *test,
                     enum sparing *sparing, struct error *err)
{
    if (count_both_ways(subject, test, ANALYSIS_BUDGET, sparing, err))
        return -1;
    if (*sparing != SPARING_UNKNOWN)
        return 0;
    const struct testcase *small = largest_below(subject, testcase_input_bytes(test), true);
    if (small && count_both_ways(subject, small, ANALYSIS_BUDGET, sparing, err))
        return -1;
    int64_t most = subject->judging->machine->assignment->limits.emulator_instructions;
    return *sparing == SPARING_MUCH ? 0 : count_both_ways(subject, test, most, sparing, err);
}
