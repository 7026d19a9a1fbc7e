#include "score/rank.h"

#include <math.h>

#include "base/memory.h"

/* A smaller gap between two intervals is a tie. */
static const double TIE_RATIO = 1.02;

/* For ranking, an interval reaches at most this far to each side of its median. */
static const double WIDEST_RATIO = 1.03;

/* An interval this narrow cannot be improved on. */
static const double STEADY_RATIO = 1.01;

/* From this many rounds on, the fastest and the slowest are left out of the interval. */
enum { TRIM_FROM_ROUNDS = 7, MOST_ROUNDS = 9 };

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
    size_t trimmed = count >= TRIM_FROM_ROUNDS;
    return (struct timing){median_ms, round_medians_ms[trimmed],
                           round_medians_ms[count - 1 - trimmed], (int)count};
}

static double ranking_low(const struct timing *timing)
{
    return fmax(timing->low_ms, timing->median_ms / WIDEST_RATIO);
}

static double ranking_high(const struct timing *timing)
{
    return fmin(timing->high_ms, timing->median_ms * WIDEST_RATIO);
}

bool timing_clearly_faster(const struct timing *a, const struct timing *b)
{
    return ranking_high(a) * TIE_RATIO < ranking_low(b);
}

void rank_timings(const struct timing *entries, size_t count, int *ranks)
{
    for (size_t i = 0; i < count; i++) {
        ranks[i] = 1;
        for (size_t j = 0; j < count; j++)
            ranks[i] += timing_clearly_faster(&entries[j], &entries[i]);
    }
}

bool timing_unsettled(const struct timing *entries, size_t count, size_t index)
{
    const struct timing *own = &entries[index];
    if (own->rounds >= MOST_ROUNDS || own->high_ms <= own->low_ms * STEADY_RATIO)
        return false;
    for (size_t i = 0; i < count; i++)
        if (i != index && entries[i].low_ms < own->high_ms * TIE_RATIO &&
            own->low_ms < entries[i].high_ms * TIE_RATIO)
            return true;
    return false;
}
