#include "score/field.h"

/* The times that have one testbed, or one version of their case. */
struct group {
    const struct ranked_time *first;
    const struct run_facts *last_run;
    size_t runs; /* that compete */
    int64_t first_held;
    int64_t tiebreak;
    int64_t newest_run; /* settles what is left, which the order of ids must not */
};

struct groups {
    bool (*alike)(const struct ranked_time *, const struct ranked_time *);
    struct group *items;
    size_t count;
};

static void add_time(struct groups *groups, const struct ranked_time *time, int64_t tiebreak)
{
    int64_t held = time->time->held.id;
    if (!time->competes && !held)
        return;
    size_t i = 0;
    while (i < groups->count && !groups->alike(groups->items[i].first, time))
        i++;
    if (i == groups->count)
        *ARRAY_ADD(groups->items, groups->count) =
            (struct group){.first = time, .first_held = INT64_MAX};
    struct group *group = &groups->items[i];
    if (time->run->id > group->newest_run)
        group->newest_run = time->run->id;
    if (time->competes && group->last_run != time->run) {
        group->runs++;
        group->last_run = time->run;
    }
    if (tiebreak > group->tiebreak)
        group->tiebreak = tiebreak;
    if (held && held < group->first_held)
        group->first_held = held;
}

static bool beats(const struct group *a, const struct group *b)
{
    if (a->first_held != b->first_held)
        return a->first_held < b->first_held;
    if (a->runs != b->runs)
        return a->runs > b->runs;
    return a->tiebreak != b->tiebreak ? a->tiebreak > b->tiebreak : a->newest_run > b->newest_run;
}

/* Frees the groups, and returns a time of the one that wins, or NULL. */
static const struct ranked_time *choose_group(struct groups *groups)
{
    SCOPED_FREE struct group *items = groups->items;
    const struct group *best = NULL;
    for (size_t i = 0; i < groups->count; i++)
        if (!best || beats(&items[i], best))
            best = &items[i];
    return best ? best->first : NULL;
}

static bool same_testbed(const struct ranked_time *a, const struct ranked_time *b)
{
    return testbed_equal(&a->run->testbed, &b->run->testbed);
}

static bool same_version(const struct ranked_time *a, const struct ranked_time *b)
{
    return text_equal(a->time->test->version, b->time->test->version);
}

const struct testbed *field_testbed(const struct policy *policy, const struct ranked_time *times,
                                    size_t count)
{
    struct groups groups = {.alike = same_testbed};
    for (size_t i = 0; i < count; i++)
        if (!*policy->gpu || text_equal(policy->gpu, times[i].run->testbed.gpu))
            add_time(&groups, &times[i], times[i].run->last_grading);
    const struct ranked_time *chosen = choose_group(&groups);
    return chosen ? &chosen->run->testbed : NULL;
}

static void count_ties(const struct ranked_time *times, size_t count)
{
    int last = 0;
    for (size_t i = 0; i < count; i++)
        if (times[i].out && times[i].out->rank > last)
            last = times[i].out->rank;
    SCOPED_FREE int *holders = xcalloc(last + 1, sizeof *holders);
    for (size_t i = 0; i < count; i++)
        if (times[i].out && times[i].competes)
            holders[times[i].out->rank]++;
    for (size_t i = 0; i < count; i++)
        if (times[i].out && times[i].competes && times[i].out->rank)
            times[i].out->tied = holders[times[i].out->rank] - 1;
}

void rank_case(const char *today, const struct ranked_time *times, size_t count)
{
    struct groups groups = {.alike = same_version};
    for (size_t i = 0; i < count; i++)
        add_time(&groups, &times[i],
                 text_equal(times[i].time->test->version, today) ? INT64_MAX : times[i].run->id);
    const struct ranked_time *chosen = choose_group(&groups);

    SCOPED_FREE struct timing *timings = xcalloc(count + 1, sizeof *timings);
    SCOPED_FREE int *ranks = xcalloc(count + 1, sizeof *ranks);
    int field = 0;
    for (size_t i = 0; chosen && i < count; i++)
        if (times[i].competes && same_version(&times[i], chosen))
            timings[field++] = times[i].time->timing;
    rank_timings(timings, field, ranks);
    SCOPED_FREE double *reaches = timing_sorted_reaches(timings, field);

    for (size_t i = 0, place = 0; chosen && i < count; i++) {
        struct case_rank *out = times[i].out;
        bool is_comparable = same_version(&times[i], chosen);
        int rank = times[i].competes && is_comparable ? ranks[place++] : 0;
        if (out)
            out->faster = rank - 1;
        /* Today's field does not explain a held rank that it would not give. */
        if (out && rank > 1 && (!out->rank || out->rank == rank)) {
            out->next_ms = reaches[rank - 2];
            out->full_ms = reaches[0];
        }
        if (!out || out->rank)
            continue;
        out->rank = rank;
        out->is_unsettled = rank && timings[place - 1].rounds == 1 &&
                            timing_neighbours(timings, field, place - 1).close;
        out->field = rank ? field : 0;
        if (!is_comparable)
            out->unranked = "it was timed on another version of the case than the class";
    }
    count_ties(times, count);
}
