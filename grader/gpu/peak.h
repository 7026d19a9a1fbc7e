/* The most that a card can move and compute, from its clocks and its number of units. */
#ifndef CUGRADE_PEAK_H
#define CUGRADE_PEAK_H

#include "gpu/gpu.h"

struct peak {
    double billions_a_second; /* 0 if it is not known */
    const char *name;         /* such as "FP32 peak" */
};

/* In bytes. */
struct peak peak_of_memory(const struct gpu *gpu);

/* In operations on numbers of that size, a multiply-add being two. */
struct peak peak_of_arithmetic(const struct gpu *gpu, size_t number_bytes);

#endif
