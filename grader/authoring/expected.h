/* Holds graded samples against what their authors expect. A sample is a folder ID-NAME/ with a
 * solution and an expected.ini:
 *
 *     [sample]
 *     status = graded
 *     violations = kth         the problems that break a rule
 *     deductions = report      the rules under which it loses points, lateness aside
 *     speed = 2                its place among the samples that have a speed; 1 is the fastest
 *
 *     [verdicts]
 *     * = passed               shell patterns over PROBLEM/CASE; the last match decides
 *     kth/pad-* = wrong_answer
 *
 * In the emulator a gpu_only case that was built is expected to be needs_gpu instead. */
#ifndef CUGRADE_EXPECTED_H
#define CUGRADE_EXPECTED_H

#include "course/assignment.h"
#include "store/store.h"

/* Adds a line to `differences` for each one. Fails if an expected.ini has a mistake. */
int expected_compare(struct store *store, const struct assignment *assignment,
                     const struct list *folders, struct list *differences, struct error *err);

#endif
