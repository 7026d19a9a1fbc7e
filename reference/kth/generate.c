/* Makes kth's inputs in three steps: draw the values, plant special ones, put them in order. */
#include <math.h>
#include <stdlib.h>

#include "kit/parallel.h"
#include "kit/random.h"
#include "kth.h"

enum { STREAM_VALUES, STREAM_RANGE, STREAM_PLANTS };
enum { GRID_POINTS = 1 << KTH_GRID_BITS, FEW_VALUES = 7, FLOAT_ONE_BITS = 0x3F800000 };

struct drawing {
    const struct kth_shape *shape;
    uint64_t seed, range_seed;
    union kth_element *elements;
};

static union kth_element element_of(enum kth_type type, int32_t as_int, float as_float)
{
    return type == KTH_INT ? (union kth_element){.i = as_int} : (union kth_element){.f = as_float};
}

/* The grid is the odd integers, or as many hundredths: neither holds 0 or -100. */
static union kth_element draw_from_grid(const struct drawing *drawing, uint32_t index,
                                        int32_t lowest_point)
{
    int32_t point = lowest_point + (int32_t)random_distinct(drawing->seed, index, KTH_GRID_BITS);
    int32_t odd = 2 * point + 1;
    return element_of(drawing->shape->type, odd, (float)odd * 0.01F);
}

static union kth_element draw_adjacent(const struct drawing *drawing, uint32_t index)
{
    uint32_t start = FLOAT_ONE_BITS + random_bits(drawing->range_seed, 0) % GRID_POINTS;
    uint32_t step = random_place(drawing->seed, index, (uint32_t)drawing->shape->n);
    return (union kth_element){.bits = start + step};
}

static union kth_element draw_any(const struct drawing *drawing, uint32_t index)
{
    union kth_element element = {.bits = random_distinct(drawing->seed, index, 32)};
    if (drawing->shape->type == KTH_FLOAT && !isfinite(element.f))
        element.bits ^= 1U << 30;
    return element;
}

static union kth_element draw_one(const struct drawing *drawing, uint32_t index)
{
    switch (drawing->shape->values) {
    case KTH_NEGATIVE:
        return draw_from_grid(drawing, index, -GRID_POINTS);
    case KTH_SIGNED:
        return draw_from_grid(drawing, index, -GRID_POINTS / 2);
    case KTH_FEW:
        return draw_from_grid(drawing, random_bits(drawing->range_seed, index) % FEW_VALUES, 0);
    case KTH_EQUAL:
        return draw_from_grid(drawing, 0, 0);
    case KTH_ADJACENT:
        return draw_adjacent(drawing, index);
    case KTH_ANY:
        return draw_any(drawing, index);
    default:
        return draw_from_grid(drawing, index, 0);
    }
}

static void draw_each(void *context, size_t begin, size_t end)
{
    const struct drawing *drawing = context;
    for (size_t i = begin; i < end; i++)
        drawing->elements[i] = draw_one(drawing, (uint32_t)i);
}

/* Timed cases use this, so it is a loop that vectorises. Among millions of draws from one range
 * the k-th largest would hardly move, so the range itself moves, by up to an eighth. */
PARALLEL_SIMD static void draw_uniform(void *context, size_t begin, size_t end)
{
    const struct drawing drawing = *(const struct drawing *)context;
    enum kth_type type = drawing.shape->type;
    int32_t lowest = -(1 << 29) + (int32_t)(random_bits(drawing.range_seed, 0) % (1 << 27));
    for (size_t i = begin; i < end; i++) {
        int32_t value = lowest + (int32_t)random_distinct(drawing.seed, (uint32_t)i, 30);
        drawing.elements[i].bits = element_of(type, value, (float)value * 2e-6F).bits;
    }
}

static void plant(const struct kth_shape *shape, uint64_t seed, union kth_element *elements)
{
    uint32_t n = (uint32_t)shape->n;
    for (uint32_t copy = 0; copy < KTH_PLANTED_COPIES; copy++) {
        union kth_element *one = &elements[random_place(seed, 2 * copy, n)];
        union kth_element *other = &elements[random_place(seed, 2 * copy + 1, n)];
        if (shape->plant == KTH_PLANT_MINUS_100) {
            *one = element_of(shape->type, KTH_NO_ANSWER, KTH_NO_ANSWER);
        } else {
            *one = element_of(shape->type, INT32_MIN, -INFINITY);
            *other = element_of(shape->type, INT32_MAX, INFINITY);
        }
    }
}

static int compare_in_order(const void *left, const void *right, void *context)
{
    const struct kth_shape *shape = context;
    double a = kth_value(shape->type, *(const union kth_element *)left);
    double b = kth_value(shape->type, *(const union kth_element *)right);
    return shape->order == KTH_DESCENDING ? (a < b) - (a > b) : (a > b) - (a < b);
}

static void move_largest_last(const struct kth_shape *shape, union kth_element *elements)
{
    union kth_element *last = &elements[shape->n - 1];
    for (union kth_element *element = elements; element < last; element++) {
        if (kth_value(shape->type, *element) > kth_value(shape->type, *last)) {
            union kth_element larger = *element;
            *element = *last;
            *last = larger;
        }
    }
}

void kth_generate(const void *any_shape, uint64_t seed, struct instance *made)
{
    struct kth_shape shape = *(const struct kth_shape *)any_shape;
    if (shape.n == 0)
        return;

    struct drawing drawing = {
        .shape = &shape,
        .seed = random_bits(seed, STREAM_VALUES),
        .range_seed = random_bits(seed, STREAM_RANGE),
        .elements = made->inputs[0],
    };
    parallel_for(shape.n, PARALLEL_STREAM_GRAIN,
                 shape.values == KTH_UNIFORM ? draw_uniform : draw_each, &drawing);

    if (shape.plant != KTH_PLANT_NOTHING)
        plant(&shape, random_bits(seed, STREAM_PLANTS), drawing.elements);

    if (shape.order == KTH_LARGEST_LAST)
        move_largest_last(&shape, drawing.elements);
    else if (shape.order != KTH_SHUFFLED)
        qsort_r(drawing.elements, shape.n, sizeof *drawing.elements, compare_in_order, &shape);
}
