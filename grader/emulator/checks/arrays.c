/* Overruns from one shared array into the next. The arrays touch, as on a GPU, so an address alone
 * does not show one. What does is the array that the address was computed from. */
#include "emulator/checks/sites.h"

#include <inttypes.h>

/* What a register's value is computed from. From FIRST_ARRAY on: kernel->shared_arrays. */
enum { NOT_SEEN_YET, NO_ARRAY, UNCLEAR, FIRST_ARRAY };

struct tracing {
    const struct kernel *kernel;
    uint32_t *bases; /* by register */
};

static uint32_t base_of(const struct tracing *tracing, operand row)
{
    if (row & OPERAND_REGISTER)
        return tracing->bases[register_number(row)];
    const struct shared_array *arrays = tracing->kernel->shared_arrays.items;
    for (size_t i = 0; row && i < tracing->kernel->shared_arrays.count; i++)
        if (arrays[i].rows[!!(row & OPERAND_WIDE)] == row)
            return FIRST_ARRAY + i;
    return NO_ARRAY;
}

static uint32_t either(uint32_t a, uint32_t b)
{
    return a == NOT_SEEN_YET ? b : b == NOT_SEEN_YET || a == b ? a : UNCLEAR;
}

static uint32_t sum(uint32_t a, uint32_t b)
{
    return a == NO_ARRAY ? b : b == NO_ARRAY ? a : a && b ? UNCLEAR : NOT_SEEN_YET;
}

/* One bit for each input that may be an address, to which the others only add a distance. */
static unsigned address_inputs(const struct instruction *op)
{
    return instruction_is(op, "add")                ? 1 | 2
           : instruction_is(op, "mov cvt cvta sub") ? 1
           : instruction_is(op, "mad")              ? 4
                                                    : 0;
}

static uint32_t base_of_result(const struct tracing *tracing, const struct instruction *op)
{
    if (op->effect || op->form.outcomes)
        return NO_ARRAY;
    if (instruction_is(op, "selp") && op->in[1])
        return either(base_of(tracing, op->in[0]), base_of(tracing, op->in[1]));
    uint32_t result = NO_ARRAY;
    for (int i = 0; i < MAX_INPUTS; i++) {
        uint32_t base = base_of(tracing, op->in[i]);
        result = sum(result, base < FIRST_ARRAY || address_inputs(op) >> i & 1 ? base : UNCLEAR);
    }
    return result;
}

static void decoded(const struct kernel *kernel, const struct function *function,
                    uint32_t register_count)
{
    struct pool scratch = {0};
    struct tracing tracing = {kernel, pool_take(&scratch, register_count * sizeof(uint32_t))};
    for (bool changed = kernel->shared_arrays.count; changed;) {
        changed = false;
        EACH_INSTRUCTION(op, function) {
            for (int i = 0; i < MAX_OUTPUTS && op->out[i] & OPERAND_REGISTER; i++) {
                uint32_t *base = &tracing.bases[register_number(op->out[i])], before = *base;
                *base = either(before, base_of_result(&tracing, op));
                changed |= *base != before;
            }
        }
    }
    EACH_INSTRUCTION(op, function) {
        uint32_t base = op->effect ? base_of(&tracing, op->in[0]) : NO_ARRAY;
        /* Should the list grow, what it leaves behind stays valid. */
        if (base >= FIRST_ARRAY)
            sites[op->site].array = &kernel->shared_arrays.items[base - FIRST_ARRAY];
    }
    pool_free(&scratch);
}

static void accessing(const struct access_event *access)
{
    const struct site *site = &sites[access->op->site];
    if (!site->array || access->space != SPACE_SHARED)
        return;
    const struct launch *launch = access->warp->worker->launch;
    bool is_dynamic = !site->array->bytes;
    uint32_t start = is_dynamic ? launch->kernel->dynamic_shared_start : site->array->start;
    uint32_t bytes = is_dynamic ? launch->dynamic_shared_bytes : site->array->bytes;
    if (access->first >= start && access->end <= start + bytes)
        return;
    lanes outside = 0;
    EACH_OF(lane, access->mask)
        outside |=
            access->offsets[lane] < start || access->offsets[lane] + access->bytes > start + bytes
                ? lane_bit[lane]
                : 0;
    unsigned lane = __builtin_ctz(outside);
    struct finding finding = {RULE_OUT_OF_BOUNDS, site_place(site),
                              .cure = "check the index against the array's size"};
    if (finding_is_news(&finding))
        thread_warn(access->warp, lane, &finding,
                    "%s %u bytes out of bounds, at byte %" PRId32 " of %s, which has %" PRIu32
                    " bytes; that lands in another shared array",
                    effect_verb(access->effect), access->bytes,
                    (int32_t)(access->offsets[lane] - start), site_shared_phrase(site).text, bytes);
}

const struct listener arrays_listener = {"checks", .decoded = decoded, .accessing = accessing};
