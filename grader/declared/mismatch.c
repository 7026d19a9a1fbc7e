#include "declared/mismatch.h"

#include <inttypes.h>
#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "kit/parallel.h"

struct scan {
    const struct mismatch_search *search;
    atomic_size_t wrong, first;
};

/* Asks whether it is near, not whether it is far: every comparison with a NaN is false. An
 * infinite allowance would let anything be near an infinity. */
static inline bool is_near(double expected, double got, double tolerance, double scale)
{
    double size = fabs(expected) > scale ? fabs(expected) : scale;
    return (fabs(expected - got) <= tolerance * size) & (size < INFINITY);
}

PARALLEL_SIMD static bool all_near(const double *expected, const double *got, size_t count,
                                   double tolerance, double scale)
{
    size_t near = 0;
    for (size_t i = 0; i < count; i++)
        near += is_near(expected[i], got[i], tolerance, scale);
    return near == count;
}

static void note_wrong(struct scan *scan, size_t lane, size_t *wrong)
{
    size_t first = (*wrong)++ ? 0 : scan->first;
    while (lane < first && !atomic_compare_exchange_weak(&scan->first, &first, lane))
        continue;
}

/* Rounds an end of each allowance to the output's type. A tolerance may be finer than that type,
 * and a right result must not fail for lying just across the midpoint of two of its values. */
static void round_ends(const struct mismatch_search *search, const double *expected, size_t count,
                       double side, double *ends)
{
    double stored[ELEMENT_CHUNK];
    for (size_t i = 0; i < count; i++) {
        double size = isfinite(expected[i]) ? MAX(fabs(expected[i]), search->scale) : 0;
        ends[i] = expected[i] + side * search->tolerance * size;
    }
    element_store(search->output->type, stored, 0, count, ends);
    element_load(search->output->type, stored, 0, count, ends);
}

static void scan_reals(struct scan *scan, size_t at, size_t count, size_t *wrong)
{
    const struct mismatch_search *search = scan->search;
    const double *expected = (const double *)search->expected + at;
    double got[ELEMENT_CHUNK], lowest[ELEMENT_CHUNK], highest[ELEMENT_CHUNK];
    element_load(search->output->type, search->got, at, count, got);
    if (all_near(expected, got, count, search->tolerance, search->scale))
        return;
    round_ends(search, expected, count, -1, lowest);
    round_ends(search, expected, count, 1, highest);
    for (size_t i = 0; i < count; i++)
        if (!(got[i] >= lowest[i] && got[i] <= highest[i]) &&
            !(isnan(expected[i]) && isnan(got[i])))
            note_wrong(scan, at + i, wrong);
}

static void scan_integers(struct scan *scan, size_t at, size_t count, size_t *wrong)
{
    size_t bytes = scan->search->output->type->bytes;
    const char *expected = scan->search->expected, *got = scan->search->got;
    if (memcmp(expected + at * bytes, got + at * bytes, count * bytes) == 0)
        return;
    for (size_t i = at; i < at + count; i++)
        if (memcmp(expected + i * bytes, got + i * bytes, bytes) != 0)
            note_wrong(scan, i, wrong);
}

static void scan_piece(void *context, size_t begin, size_t end)
{
    struct scan *scan = context;
    bool is_real = element_is_real(scan->search->output->type);
    size_t wrong = 0;
    for (size_t at = begin; at < end; at += ELEMENT_CHUNK)
        (is_real ? scan_reals : scan_integers)(scan, at, MIN(end - at, ELEMENT_CHUNK), &wrong);
    scan->wrong += wrong;
}

static void add_place(struct buffer *text, const struct laid_buffer *output, size_t lane)
{
    const struct parameter *parameter = output->parameter;
    buffer_add_text(text, parameter->role == ROLE_RETURNED ? "the result" : parameter->name);
    size_t stride = output->lanes;
    for (size_t i = 0; parameter->role != ROLE_RETURNED && i < parameter->size_count; i++) {
        stride /= output->sizes[i];
        buffer_printf(text, "[%zu]", lane / stride % output->sizes[i]);
    }
    if (output->type->lanes > 1)
        buffer_printf(text, ".%c", "xyzw"[lane % output->type->lanes]);
}

static void add_value(struct buffer *text, const struct element *type, const void *buffer,
                      size_t lane, int digits)
{
    double value;
    element_load(type, buffer, lane, 1, &value);
    if (type->kind == ELEMENT_INT64)
        buffer_printf(text, "%" PRId64, ((const int64_t *)buffer)[lane]);
    else if (type->kind == ELEMENT_UINT64)
        buffer_printf(text, "%" PRIu64, ((const uint64_t *)buffer)[lane]);
    else
        buffer_printf(text, "%.*g", digits, isnan(value) ? NAN : value);
}

static void describe(const struct scan *scan, char *why)
{
    static const uint64_t POISON = UINT64_MAX;
    const struct mismatch_search *search = scan->search;
    const struct element *type = search->output->type;
    int digits = type->kind == ELEMENT_FLOAT ? 9 : element_is_narrow(type) ? 5 : 17;
    SCOPED_BUFFER struct buffer text = {0};
    add_place(&text, search->output, scan->first);
    buffer_add_text(&text, ": expected ");
    add_value(&text, search->output->answer_type, search->expected, scan->first, digits);
    if (element_is_real(type) &&
        memcmp((const char *)search->got + scan->first * type->bytes, &POISON, type->bytes) == 0) {
        buffer_add_text(&text, ", but it was never written");
    } else {
        buffer_add_text(&text, ", got ");
        add_value(&text, type, search->got, scan->first, digits);
    }
    if (search->lanes > 1)
        buffer_printf(&text, " (%zu of %zu wrong)", (size_t)scan->wrong, search->lanes);
    snprintf(why, PROBLEM_WHY_BYTES, "%s", text.data);
}

bool mismatch_found(const struct mismatch_search *search, char *why)
{
    struct scan scan = {.search = search, .first = SIZE_MAX};
    parallel_for(search->lanes, PARALLEL_STREAM_GRAIN, scan_piece, &scan);
    if (scan.wrong)
        describe(&scan, why);
    return scan.wrong;
}
