#include "timing/rank.h"

#include <math.h>

#include "base/memory.h"

/* A smaller gap between two intervals is a tie. */
static const double TIE_RATIO = 1.02;

/* For ranking, one round takes an interval at most this far to either side of its median. */
static const double WIDEST_RATIO = 1.08;

/* Two slow rounds are no outlier: it may be the median that was lucky. They take it this far up. */
static const double WIDEST_RATIO_OF_TWO = 1.2;

/* Rounds are believed if they span no more than this share for each after the first, unless the
 * call is so short that they may do so by chance. */
static const double AGREEING_SHARE = 0.01, AGREEING_FROM_MS = 2;

/* Until it is firm, a time may be off by this much beyond the rounds that were seen. */
static const double DOUBT_RATIO = 1.06;

/* One round says nothing of its noise, and a call that waits on the host has this much. */
static const double SINGLE_DOUBT_RATIO = 1.2;

/* The GPU's time that a point at stake is worth, and what a round takes besides its two calls. */
static const double MS_A_POINT = 4000, ROUND_MS = 100;

static const double VERY_SLOW_MS = 100;

/* Of two equal programs with this many rounds each, one has the seven fastest once in 1,716. */
enum { FIRM_ROUNDS = 7 };

/* Rounds that follow each other share the host's ups and downs, so no one turn on the GPU may give
 * most of them. */
enum { MOST_ROUNDS_A_TURN = FIRM_ROUNDS / 2 };

static int compare(const void *a, const void *b)
{
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

double median_of(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

struct timing timing_from_rounds(double *round_medians_ms, size_t count)
{
    double median_ms = median_of(round_medians_ms, count);
    return (struct timing){.median_ms = median_ms,
                           .low_ms = round_medians_ms[0],
                           .high_ms = round_medians_ms[count - 1],
                           .rounds = (int)count,
                           .second_slowest_ms = count > 1 ? round_medians_ms[count - 2] : 0};
}

double timing_ranked_ms(const struct timing *timing)
{
    return fmax(timing->low_ms, timing->median_ms / WIDEST_RATIO);
}

static double ranking_high(const struct timing *timing)
{
    return fmax(fmin(timing->high_ms, timing->median_ms * WIDEST_RATIO),
                fmin(timing->second_slowest_ms, timing->median_ms * WIDEST_RATIO_OF_TWO));
}

double timing_reach_ms(const struct timing *timing)
{
    return ranking_high(timing) * TIE_RATIO;
}

bool timing_clearly_faster(const struct timing *a, const struct timing *b)
{
    return timing_reach_ms(a) < timing_ranked_ms(b);
}

double *timing_sorted_reaches(const struct timing *entries, size_t count)
{
    double *reaches = xcalloc(count + 1, sizeof *reaches);
    for (size_t i = 0; i < count; i++)
        reaches[i] = timing_reach_ms(&entries[i]);
    qsort(reaches, count, sizeof *reaches, compare);
    return reaches;
}

void rank_timings(const struct timing *entries, size_t count, int *ranks)
{
    SCOPED_FREE double *reaches = timing_sorted_reaches(entries, count);
    for (size_t i = 0; i < count; i++) {
        size_t faster = 0;
        for (size_t end = count; faster < end;) {
            size_t middle = (faster + end) / 2;
            if (reaches[middle] < timing_ranked_ms(&entries[i]))
                faster = middle + 1;
            else
                end = middle;
        }
        ranks[i] = 1 + (int)faster;
    }
}

static bool is_firm(const struct timing *timing)
{
    return timing->rounds >= FIRM_ROUNDS ||
           (timing->rounds >= 2 && timing->median_ms >= AGREEING_FROM_MS &&
            timing->high_ms <= timing->low_ms * (1 + AGREEING_SHARE * (timing->rounds - 1)));
}

bool timing_will_do(const struct timing *timing, int fewest_rounds)
{
    return (timing->rounds >= fewest_rounds && timing->rounds < FIRM_ROUNDS && is_firm(timing)) ||
           (timing->rounds >= 1 && timing->median_ms >= VERY_SLOW_MS);
}

static double doubt_ratio(const struct timing *timing)
{
    return timing->rounds < 2 ? SINGLE_DOUBT_RATIO : DOUBT_RATIO;
}

static bool surely_faster(const struct timing *a, const struct timing *b)
{
    double high_ms = is_firm(a) ? ranking_high(a) : a->high_ms * doubt_ratio(a);
    double low_ms = is_firm(b) ? timing_ranked_ms(b) : b->low_ms / doubt_ratio(b);
    return high_ms * TIE_RATIO < low_ms;
}

struct neighbours timing_neighbours(const struct timing *entries, size_t count, size_t index)
{
    const struct timing *own = &entries[index];
    struct neighbours found = {0};
    for (size_t i = 0; !is_firm(own) && i < count; i++) {
        if (i == index || !entries[i].rounds || surely_faster(own, &entries[i]))
            continue;
        bool is_faster = surely_faster(&entries[i], own);
        found.faster += is_faster;
        found.close += !is_faster;
    }
    return found;
}

int timing_rounds_wanted(const struct timing *timing, double points_at_stake)
{
    double worth = points_at_stake * MS_A_POINT / (ROUND_MS + 2 * timing->median_ms);
    double lacking = fmin(FIRM_ROUNDS, 2 + worth) - timing->rounds;
    return (int)fmax(0, fmin(lacking, MOST_ROUNDS_A_TURN));
}
