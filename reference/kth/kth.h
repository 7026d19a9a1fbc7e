/* The k-th largest element of a vector of int or float.
 *
 * Arguments: the element type, k. Input: the vector. Output: one element. */
#ifndef CUGRADE_KTH_H
#define CUGRADE_KTH_H

#include "kit/problem.h"

enum kth_type { KTH_INT, KTH_FLOAT };

/* The first three hold no duplicate, no -100 and no two close floats, whatever the seed, so that
 * a case shows only the weakness that it is named for. */
enum kth_values {
    KTH_POSITIVE,
    KTH_NEGATIVE,
    KTH_SIGNED,
    KTH_UNIFORM,  /* of both signs, over a range that moves with the seed; for any n */
    KTH_FEW,      /* a handful of values, each many times */
    KTH_EQUAL,    /* one value */
    KTH_ADJACENT, /* an unbroken run of the numbers that the type can hold */
    KTH_ANY,      /* any finite bit pattern */
};

/* Values that replace KTH_PLANTED_COPIES elements each. */
enum kth_plant {
    KTH_PLANT_NOTHING,
    KTH_PLANT_MINUS_100,
    KTH_PLANT_EXTREMES, /* INT_MIN and INT_MAX, or both infinities */
};

enum kth_order {
    KTH_SHUFFLED,
    KTH_ASCENDING,
    KTH_DESCENDING,
    KTH_LARGEST_LAST, /* shuffled, but a solution that loses the last element is sure to be wrong */
};

enum {
    KTH_NO_ANSWER = -100,
    KTH_PLANTED_COPIES = 3,
    KTH_GRID_BITS = 20, /* positive, negative and signed values come from a grid of this size */
};

struct kth_shape {
    enum kth_type type;
    int64_t n, k;
    enum kth_values values;
    enum kth_plant plant;
    enum kth_order order;
};

union kth_element {
    int32_t i;
    float f;
    uint32_t bits;
};

/* A double holds every element of either type exactly. */
static inline double kth_value(enum kth_type type, union kth_element element)
{
    return type == KTH_INT ? (double)element.i : (double)element.f;
}

void kth_generate(const void *shape, uint64_t seed, struct instance *made);

#endif
