/* Where a solution does its work, by what the emulator counts in a call. Counts are the same on
 * every machine and in every grading, as times are not. Nothing here runs anything. */
#ifndef CUGRADE_WORK_H
#define CUGRADE_WORK_H

#include "judge/run_result.h"

/* One call that passed. */
struct work {
    const struct testcase *test; /* NULL if there is none */
    struct counted_work counted;
    uint64_t instructions; /* of all threads of all kernels */
};

/* Whether its kernels leave most of the input unread. */
bool work_reads_part(const struct work *work);

/* Whether host code did much of the computing, beyond what it takes to move the data about. */
bool work_is_on_host(const struct work *work);

/* Whether it did so on data that had come back from the device. */
bool work_is_finished_on_host(const struct work *work);

/* Whether a large case bears out what a small one showed: the host's share has not fallen much. */
bool work_scales_on_host(const struct work *small, const struct work *large);

enum sparing { SPARING_UNKNOWN, SPARING_NOTHING, SPARING_MUCH };

/* Of two calls on one input: how much of the first's host code the second's kernels take over. */
enum sparing work_sparing(const struct work *without_launches, const struct work *with_launches);

/* Adds a finding under `not_on_gpu` or `gpu_share`, and returns whether it did. With a `doubt`,
 * which is a sentence, it is no violation. */
bool work_weigh(const struct work *work, const char *doubt, struct run_result *result);

#endif
