/* Base points for every entry, and the choice of the entry that counts. */
#include "score/scorer.h"

#include <math.h>

static double weigh_problem(struct store *store, struct query *entry,
                            const struct exercise *exercise)
{
    int64_t submission_id = query_int(entry, "submission_id");
    SCOPED_QUERY struct query *row =
        store_query_positional(store, "score_tally", "tllt", query_text(entry, "student_id"),
                               submission_id, query_int(entry, "run_id"), exercise->name);
    if (!query_next(row))
        return 0;
    const struct tally tally = {
        .checked_weight = query_real(row, "checked_weight"),
        .ordinary_weight = query_real(row, "ordinary_weight"),
        .trivial_weight = query_real(row, "trivial_weight"),
        .passed_ordinary = query_int(row, "passed_ordinary"),
    };
    bool withheld = query_int(row, "withheld");
    struct earning earning = points_earned(withheld ? 0 : exercise->points, &tally);
    int64_t checked = query_int(row, "checked"), passed = query_int(row, "passed");
    store_exec_positional(store, "score_add_entry_problem", "ltllliddddd", submission_id,
                          exercise->name, passed, checked - passed,
                          (int64_t)exercise->case_count - checked, withheld, earning.base,
                          earning.per_weight, earning.per_trivial_weight,
                          tally.ordinary_weight + tally.trivial_weight, tally.checked_weight);
    return earning.base;
}

/* Merit leaves the bonus out, so that which attempt counts never depends on the rest of the class.
 * Speed only settles a tie. */
static void set_merit(struct store *store, struct query *entry, double merit)
{
    int times = 0;
    double log_product = 0;
    SCOPED_QUERY struct query *timing =
        store_query_positional(store, "score_ranked_times", "l", query_int(entry, "run_id"));
    for (; query_next(timing); times++)
        log_product += log(query_real(timing, "median_ms"));
    store_exec_positional(store, "score_set_merit", "ldid", query_int(entry, "submission_id"),
                          merit, times, log_product);
}

static void weigh_entry(const struct scorer *scorer, struct query *entry)
{
    struct account account = {0};
    for (size_t i = 0; i < scorer->assignment->exercise_count; i++)
        account.base += weigh_problem(scorer->store, entry, &scorer->assignment->exercises[i]);

    int64_t submission_id = query_int(entry, "submission_id");
    SCOPED_QUERY struct query *deduction = store_query_positional(
        scorer->store, "score_deductions", "tl", query_text(entry, "student_id"), submission_id);
    while (query_next(deduction))
        account_charge(&account, scorer_cost(scorer, query_text(deduction, "rule"),
                                             (int)query_int(entry, "late_days")));
    set_merit(scorer->store, entry, account_total(&account));
}

void scorer_weigh(const struct scorer *scorer)
{
    SCOPED_QUERY struct query *entry = store_query(scorer->store, "score_entries");
    while (query_next(entry))
        weigh_entry(scorer, entry);
    store_exec(scorer->store, "score_choose_attempts");
}
