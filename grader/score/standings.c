/* Ranks in each case, and the bonus that they earn. */
#include "score/scorer.h"

#include "timing/rank.h"

struct entrant {
    int64_t run_id;
    int held_rank, held_field; /* 0 unless it was given a rank that a release holds */
};

/* Everybody who is ranked in one case. */
struct contest {
    struct entrant *entrants;
    struct timing *timings;
    size_t count;
};

static void read_contest(struct store *store, const struct testcase *test, struct contest *contest)
{
    SCOPED_QUERY struct query *row =
        store_query_positional(store, "score_entrants", "tt", test->exercise->name, test->name);
    for (size_t timed = 0; query_next(row);) {
        *ARRAY_ADD(contest->entrants, contest->count) = (struct entrant){
            query_int(row, "run_id"), (int)query_int(row, "rank"), (int)query_int(row, "field")};
        *ARRAY_ADD(contest->timings, timed) =
            (struct timing){query_real(row, "median_ms"), query_real(row, "low_ms"),
                            query_real(row, "high_ms"), (int)query_int(row, "rounds")};
    }
}

static void rank_case(const struct scorer *scorer, const struct testcase *test, double full_bonus)
{
    struct contest contest = {0};
    read_contest(scorer->store, test, &contest);
    SCOPED_FREE int *ranks = xcalloc(contest.count + 1, sizeof *ranks);
    rank_timings(contest.timings, contest.count, ranks);
    for (size_t i = 0; i < contest.count; i++) {
        const struct entrant *entrant = &contest.entrants[i];
        int rank = entrant->held_rank ? entrant->held_rank : ranks[i];
        int field = entrant->held_rank ? entrant->held_field : (int)contest.count;
        store_exec_positional(scorer->store, "score_add_rank", "lttiid", entrant->run_id,
                              test->exercise->name, test->name, rank, field,
                              full_bonus * points_bonus_share(scorer->policy, rank, field));
    }
    free(contest.entrants);
    free(contest.timings);
}

static void rank_exercise(const struct scorer *scorer, const struct exercise *exercise)
{
    double weight = 0;
    for (size_t i = 0; i < exercise->case_count; i++)
        weight += exercise->cases[i].ranked ? exercise->cases[i].weight : 0;
    double per_weight = weight > 0 ? exercise->bonus / weight : 0;
    for (size_t i = 0; i < exercise->case_count; i++)
        if (exercise->cases[i].ranked)
            rank_case(scorer, &exercise->cases[i], per_weight * exercise->cases[i].weight);
}

void scorer_rank(const struct scorer *scorer)
{
    store_exec_positional(scorer->store, "score_choose_gpu", "t", scorer->policy->gpu);
    store_exec_positional(scorer->store, "score_bar_from_ranks", "i",
                          scorer->policy->rank_complete_only);
    for (size_t i = 0; i < scorer->assignment->exercise_count; i++)
        rank_exercise(scorer, &scorer->assignment->exercises[i]);
    store_exec(scorer->store, "score_hold_ranks");
}
