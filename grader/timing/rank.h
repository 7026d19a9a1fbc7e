/* From samples to intervals, and from intervals to ranks.
 *
 * Most noise lies between processes, so the unit of evidence is the median of one round: one fresh
 * process. An entry's interval is spanned by its rounds themselves. Nobody can make a round faster
 * than their code is, so added delays never lower the interval's low end, which alone decides an
 * entry's own rank. */
#ifndef CUGRADE_RANK_H
#define CUGRADE_RANK_H

#include <stdbool.h>
#include <stddef.h>

struct timing {
    double median_ms, low_ms, high_ms;
    int rounds;
    double second_slowest_ms; /* of the rounds; 0 if there is none, or it is not known */
};

/* Both sort their argument, which must not be empty. */
double median_of(double *values, size_t count);
struct timing timing_from_rounds(double *round_medians_ms, size_t count);

/* The ends of the interval as ranking sees it. An entry is clearly faster than all whose ranked
 * time lies above its reach. */
double timing_ranked_ms(const struct timing *timing);
double timing_reach_ms(const struct timing *timing);
bool timing_clearly_faster(const struct timing *a, const struct timing *b);

/* To free. A ranked time up to the one at index i has rank i + 1 or better. */
double *timing_sorted_reaches(const struct timing *entries, size_t count);

/* ranks[i] becomes 1 + the number of entries that are clearly faster than entry i. */
void rank_timings(const struct timing *entries, size_t count, int *ranks);

/* Whether only a close neighbour could be a reason for another round: it has that many rounds and
 * they agree, or it is very slow. */
bool timing_will_do(const struct timing *timing, int fewest_rounds);

/* The other entries that further rounds of entry `index` would leave ahead of it, and those that
 * they could put on either side. Both are 0 if its time is firm. */
struct neighbours {
    int faster, close;
};

struct neighbours timing_neighbours(const struct timing *entries, size_t count, size_t index);

/* How many further rounds an entry with close neighbours should get in its next turn. Two in all
 * are the least, and beyond that they cost time in proportion to the points that they could move.
 */
int timing_rounds_wanted(const struct timing *timing, double points_at_stake);

#endif
