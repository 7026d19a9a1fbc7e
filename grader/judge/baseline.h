/* Times a problem's plain CPU code, so that students see what the GPU has won them. */
#ifndef CUGRADE_BASELINE_H
#define CUGRADE_BASELINE_H

#include "judge/judging.h"
#include "judge/run_result.h"

/* Sets the baseline of each case that has a time and whose problem offers one. It takes every
 * core for a moment, and so a turn alone on the GPU: call it without one, while nothing is built.
 */
int baseline_measure(const struct judging *judging, struct run_result *result, struct error *err);

#endif
