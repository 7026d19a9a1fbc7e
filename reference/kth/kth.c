/* kth needs no oracle. x is the k-th largest if fewer than k elements are greater and at least k
 * are greater or equal, and one pass over the input counts both. */
#include "kth.h"

#include <math.h>
#include <stdatomic.h>
#include <stdio.h>

#include "kit/parallel.h"

static const struct field fields[] = {
    FIELD_WORD(struct kth_shape, type, NULL, "int float"),
    FIELD_INT(struct kth_shape, n, NULL, 0, 1 << 28),
    FIELD_INT(struct kth_shape, k, NULL, 0, 0x1p53),
    FIELD_WORD(struct kth_shape, values, "positive",
               "positive negative signed uniform few equal adjacent any"),
    FIELD_WORD(struct kth_shape, plant, "nothing", "nothing minus_100 extremes"),
    FIELD_WORD(struct kth_shape, order, "shuffled", "shuffled ascending descending largest_last"),
    {0},
};

static const char *plan_call(const void *any_shape, struct plan *plan)
{
    const struct kth_shape *shape = any_shape;
    if (shape->values <= KTH_SIGNED && shape->n > 1 << KTH_GRID_BITS)
        return "there are only 2^20 positive, negative or signed values; use values = uniform";
    if (shape->plant != KTH_PLANT_NOTHING && shape->n < 2 * KTH_PLANTED_COPIES)
        return "plant needs an n of at least 6";

    plan->args[0] = shape->type;
    plan->args[1] = shape->k;
    plan->input_bytes[0] = shape->n * sizeof(union kth_element);
    plan->output_bytes[0] = sizeof(union kth_element);
    plan->reads_all = shape->k >= 1 && shape->k <= shape->n;
    return NULL;
}

struct census {
    enum kth_type type;
    const union kth_element *elements;
    union kth_element candidate;
    _Atomic int64_t greater, at_least;
};

PARALLEL_SIMD static void count_piece(void *context, size_t begin, size_t end)
{
    struct census *census = context;
    const union kth_element *elements = census->elements;
    union kth_element candidate = census->candidate;
    unsigned greater = 0, at_least = 0;
    if (census->type == KTH_INT) {
        for (size_t i = begin; i < end; i++) {
            greater += elements[i].i > candidate.i;
            at_least += elements[i].i >= candidate.i;
        }
    } else {
        for (size_t i = begin; i < end; i++) {
            greater += elements[i].f > candidate.f;
            at_least += elements[i].f >= candidate.f;
        }
    }
    census->greater += greater;
    census->at_least += at_least;
}

static struct census take_census(const struct kth_shape *shape, const union kth_element *elements,
                                 union kth_element candidate)
{
    struct census census = {.type = shape->type, .elements = elements, .candidate = candidate};
    parallel_for(shape->n, PARALLEL_STREAM_GRAIN, count_piece, &census);
    return census;
}

/* Numbers the elements of a type in ascending order. */
static union kth_element element_at(enum kth_type type, uint32_t position)
{
    uint32_t sign = 1U << 31;
    bool is_reversed = type == KTH_FLOAT && position < sign;
    return (union kth_element){.bits = is_reversed ? ~position : position ^ sign};
}

/* The largest value that k elements reach, a bit at a time: 32 passes, but no copy to sort. Floats
 * are numbered with NaNs at both ends; those below -inf count as reached. */
static double find_expected(const struct kth_shape *shape, const union kth_element *elements)
{
    uint32_t position = 0;
    for (uint32_t bit = 1U << 31; bit; bit >>= 1) {
        union kth_element candidate = element_at(shape->type, position | bit);
        bool is_below_all = shape->type == KTH_FLOAT && isnan(candidate.f) && candidate.i < 0;
        struct census census = take_census(shape, elements, candidate);
        if (is_below_all || census.at_least >= shape->k)
            position |= bit;
    }
    return kth_value(shape->type, element_at(shape->type, position));
}

static bool check(const void *any_shape, const struct instance *truth, const void *const outputs[],
                  char *why)
{
    const struct kth_shape *shape = any_shape;
    union kth_element answer = *(const union kth_element *)outputs[0];
    double got = kth_value(shape->type, answer);
    int digits = shape->type == KTH_INT ? 10 : 9; /* enough to tell any two elements apart */

    if (shape->k == 0 || shape->k > shape->n) {
        if (got == KTH_NO_ANSWER)
            return true;
        snprintf(why, PROBLEM_WHY_BYTES, "expected %d, got %.*g (k is not between 1 and n)",
                 KTH_NO_ANSWER, digits, got);
        return false;
    }

    struct census census = take_census(shape, truth->inputs[0], answer);
    long long greater = census.greater, equal = census.at_least - greater;
    if (greater < shape->k && shape->k <= greater + equal)
        return true;
    snprintf(why, PROBLEM_WHY_BYTES,
             "expected %.*g, got %.*g (elements greater than that: %lld, equal to it: %lld)",
             digits, find_expected(shape, truth->inputs[0]), digits, got, greater, equal);
    return false;
}

const struct problem problem = {
    .fields = fields,
    .shape_bytes = sizeof(struct kth_shape),
    .plan = plan_call,
    .generate = kth_generate,
    .check = check,
};
