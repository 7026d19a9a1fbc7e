#include "emulator/checks/sites.h"

#include "emulator/ops/ops.h"

#include <stdlib.h>

/* How many instructions may lie between the load and the store of an update. */
enum { UPDATE_SPAN = 32 };

struct site *sites;

bool instruction_is(const struct instruction *op, const char *names)
{
    const char *dot =
        op->mnemonic.length ? memchr(op->mnemonic.start, '.', op->mnemonic.length) : 0;
    return dot && text_among((struct text){op->mnemonic.start, dot - op->mnemonic.start}, names);
}

static bool has_modifier(const struct instruction *op, const char *modifiers)
{
    for (struct text rest = op->mnemonic; rest.length;) {
        const char *dot = memrchr(rest.start, '.', rest.length);
        if (!dot)
            break;
        if (text_among((struct text){dot + 1, rest.start + rest.length - dot - 1}, modifiers))
            return true;
        rest.length = dot - rest.start;
    }
    return false;
}

/* What happens to a register's value, anywhere in its function. */
struct uses {
    bool is_read, is_tested;
    bool is_volatile, is_extreme, is_varying; /* and where it may come from */
};

static struct uses *uses_of(struct uses *uses, operand row)
{
    static struct uses none;
    none = (struct uses){0};
    return row & OPERAND_REGISTER ? &uses[register_number(row)] : &none;
}

/* A comparison of two volatile values, or of floats by size, is arithmetic and no test of a flag.
 * What goes to another function may be tested there. */
static bool tests_inputs(const struct instruction *op, struct uses *uses)
{
    if (op->compute == comparison.compute) {
        bool by_size = !(op->form.outcomes & LESS) != !(op->form.outcomes & GREATER);
        return !(by_size && type_is_float(op->form.type)) &&
               !(uses_of(uses, op->in[0])->is_volatile && uses_of(uses, op->in[1])->is_volatile);
    }
    if (op->effect)
        return op->form.mode == MODE_CAS ||
               (op->effect == EFFECT_STORE && op->form.space == SPACE_LOCAL);
    for (int i = 0; i < MAX_OUTPUTS; i++)
        if (uses_of(uses, op->out[i])->is_tested)
            return instruction_is(
                op, "ld mov cvt and or xor not shl shr bfe prmt selp sub rem div shfl");
    return false;
}

static void find_uses(const struct function *function, struct uses *uses)
{
    EACH_INSTRUCTION(op, function) {
        for (int i = 0; i < MAX_INPUTS && op->run != op_poll; i++)
            uses_of(uses, op->in[i])->is_read = true;
    }
    const struct basic_block *blocks = function->blocks.items;
    for (bool changed = true; changed;) {
        changed = false;
        for (const struct instruction *op = blocks[function->blocks.count - 1].last + 1;
             op-- > blocks->first;) {
            int first = op->effect ? 1 : 0;
            for (int i = tests_inputs(op, uses) ? first : MAX_INPUTS; i < MAX_INPUTS; i++) {
                changed |= op->in[i] & OPERAND_REGISTER && !uses_of(uses, op->in[i])->is_tested;
                uses_of(uses, op->in[i])->is_tested = true;
            }
        }
    }
}

static void find_sources(const struct function *function, struct uses *uses)
{
    for (bool changed = true; changed;) {
        changed = false;
        EACH_INSTRUCTION(op, function) {
            bool varies = op->effect || !op->in[0];
            for (int i = 0; i < MAX_INPUTS; i++)
                varies |= uses_of(uses, op->in[i])->is_varying;
            for (int i = 0; varies && i < MAX_OUTPUTS && op->out[i] & OPERAND_REGISTER; i++) {
                changed |= !uses_of(uses, op->out[i])->is_varying;
                uses_of(uses, op->out[i])->is_varying = true;
            }
        }
    }
    EACH_INSTRUCTION(op, function) {
        struct uses *result = uses_of(uses, op->out[0]);
        result->is_volatile |= op->effect == EFFECT_LOAD && sites[op->site].is_volatile;
        result->is_extreme |= instruction_is(op, "min max");
    }
}

/* Whether the store's value, or a branch on the way to it, is computed from what the load reads. */
static bool feeds(const struct instruction *load, const struct instruction *store)
{
    operand derived[UPDATE_SPAN + 1] = {load->out[0]};
    size_t count = 1;
    for (const struct instruction *op = load + 1; op <= store; op++) {
        bool is_derived = false;
        for (size_t i = 0; i < count * MAX_INPUTS; i++)
            is_derived |= op->in[i % MAX_INPUTS] == derived[i / MAX_INPUTS];
        if (is_derived && (op == store || !op->run))
            return true;
        for (size_t i = 0; i < count; i++)
            derived[i] = derived[i] == op->out[0] ? UINTPTR_MAX : derived[i];
        if (is_derived && op->out[0])
            derived[count++] = op->out[0];
    }
    return false;
}

static void find_update(const struct instruction *store, const struct instruction *first)
{
    for (const struct instruction *op = store; op-- > first && store - op <= UPDATE_SPAN;)
        if (op->effect == EFFECT_LOAD && op->in[0] == store->in[0] && op->offset == store->offset &&
            feeds(op, store))
            sites[op->site].is_update = sites[store->site].is_update = true;
}

/* As in `__threadfence(); *lock = 0;` */
static bool follows_fence(const struct site *site)
{
    for (const struct instruction *op = site->op; op-- > site->block->first;)
        if (op->effect)
            return op->effect == EFFECT_FENCE;
    return false;
}

static void classify_access(struct site *site, struct uses *uses)
{
    const struct instruction *op = site->op;
    site->is_unused = true;
    for (int i = 0; i < MAX_OUTPUTS; i++) {
        site->is_tested |= uses_of(uses, op->out[i])->is_tested;
        site->is_unused &= !uses_of(uses, op->out[i])->is_read;
    }
    site->is_strong = op->effect == EFFECT_ATOMIC || has_modifier(op, "relaxed acquire release") ||
                      (op->effect == EFFECT_LOAD ? site->is_volatile && site->is_tested
                                                 : site->is_volatile || follows_fence(site));
    if (op->effect != EFFECT_STORE)
        return;
    site->is_extreme = uses_of(uses, op->in[1])->is_extreme;
    site->is_uniform = !uses_of(uses, op->in[1])->is_varying;
    find_update(op, site->function->blocks.items->first);
}

static void make_room(uint32_t last_site)
{
    static size_t capacity;
    if (last_site < capacity)
        return;
    capacity = 2 * (size_t)last_site;
    struct site *larger = realloc(sites, capacity * sizeof *sites);
    if (!larger)
        report_needs_gpu("the emulator has run out of host memory");
    sites = larger;
}

static void decoded(const struct kernel *kernel, const struct function *function,
                    uint32_t register_count)
{
    const struct basic_block *blocks = function->blocks.items;
    make_room(blocks[function->blocks.count - 1].last->site);
    for (const struct basic_block *block = blocks; block < blocks + function->blocks.count; block++)
        for (const struct instruction *op = block->first; op <= block->last; op++)
            sites[op->site] =
                (struct site){op, block, function, kernel,
                              /* Code older than PTX's memory model gets past the cache with .cg. */
                              .is_volatile = op->effect && has_modifier(op, "volatile cv cg"),
                              .releases = op->effect && has_modifier(op, "release acq_rel"),
                              .is_block_scoped = op->effect && has_modifier(op, "cta"),
                              .is_system_scoped = op->effect && has_modifier(op, "sys")};
    struct pool scratch = {0};
    struct uses *uses = pool_take(&scratch, register_count * sizeof *uses);
    find_sources(function, uses);
    find_uses(function, uses);
    EACH_INSTRUCTION(op, function)
        if (op->effect && op->effect != EFFECT_FENCE)
            classify_access(&sites[op->site], uses);
    pool_free(&scratch);
}

/* The name in "_ZZ4scanPiE4tile" is "tile". */
static struct text unmangled(struct text name)
{
    for (size_t at = name.length; at--;) {
        char *end;
        size_t length = name.start[at] == 'E' ? strtoul(name.start + at + 1, &end, 10) : 0;
        if (length && length <= (size_t)(name.start + name.length - end) &&
            (end + length == name.start + name.length || end[length] == '_'))
            return (struct text){end, length};
    }
    return name;
}

struct phrase site_shared_phrase(const struct site *site)
{
    if (!site->array)
        return phrase_of("shared memory");
    struct text name = unmangled(site->array->name);
    return phrase_of("`%.*s` in shared memory", name.length < 60 ? (int)name.length : 60,
                     name.start);
}

const struct listener sites_listener = {"checks", .decoded = decoded};
