/* Fills an input with random numbers, on every core. */
#ifndef CUGRADE_FILL_H
#define CUGRADE_FILL_H

#include <stddef.h>
#include <stdint.h>

/* Uniform between low and high. Give each buffer a seed of its own, such as random_bits(seed, 1).
 */
void fill_uniform(float *values, size_t count, uint64_t seed, float low, float high);

#endif
