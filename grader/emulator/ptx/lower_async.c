/* cp.async and mbarrier. */
#include "emulator/ops/async.h"
#include "emulator/ptx/decoder.h"

static const char OWN_WORDS[] = "commit_group wait_group wait_all mbarrier noinc init inval "
                                "arrive_drop noComplete test_wait parity pending_count "
                                "L2::cache_hint";

static bool has(const struct decoder *d, const char *words)
{
    return form_has_word(d->mnemonic, words);
}

static void lower_copy(struct decoder *d)
{
    size_t arguments = d->argument_count - has(d, "L2::cache_hint");
    d->form = (struct form){.space = SPACE_SHARED, .elements = 1};
    struct address to = parse_address(d, 0);
    d->form.space = SPACE_GLOBAL;
    struct address from = parse_address(d, 1);
    d->form.space = SPACE_SHARED;
    operand bytes = source(d, 2, U32), wanted = bytes;
    if (arguments == 4) {
        const struct symbol *symbol = find_symbol(d, d->arguments[3].token);
        bool is_switch = symbol && symbol->variable.type == PRED;
        wanted = source(d, 3, is_switch ? PRED : U32);
        if (is_switch)
            wanted = emit_vector(d, "selp.b32", 0, literal(d, U32, 0), bytes, wanted);
    }
    uint64_t size = bytes & OPERAND_REGISTER ? 0 : cell_get(NULL, bytes, 0);
    require(d, arguments <= 4 && (size == 4 || size == 8 || size == 16));
    struct instruction *op = emit_access(d, op_copy_async, to);
    op->in[1] = from.base;
    op->in[2] = literal(d, U64, from.offset);
    op->in[3] = wanted;
    op->bytes = size;
}

/* The result, if there is one, comes before the address, and the other input after it. */
static void emit_barrier_use(struct decoder *d, handler *run, enum type result, enum type input)
{
    size_t at = result != TYPE_NONE;
    operand out = result ? destination(d, 0, result) : 0;
    operand other = d->argument_count > at + 1 ? source(d, at + 1, input) : literal(d, U32, 1);
    struct address address = parse_address(d, at);
    d->form = (struct form){.type = B64, .space = d->form.space, .elements = 1};
    struct instruction *op = emit_access(d, run, address);
    op->in[1] = other;
    op->out[0] = out;
    if (run == op_mbarrier_test)
        emit_poll(d, address.base, out);
}

static void lower_barrier(struct decoder *d)
{
    if (has(d, "init inval")) {
        emit_barrier_use(d, has(d, "init") ? op_mbarrier_init : op_mbarrier_invalidate, TYPE_NONE,
                         U32);
    } else if (has(d, "arrive arrive_drop")) {
        emit_barrier_use(d, has(d, "arrive") ? op_mbarrier_arrive : op_mbarrier_leave, B64, U32);
    } else if (has(d, "test_wait")) {
        emit_barrier_use(d, op_mbarrier_test, PRED, has(d, "parity") ? U32 : B64);
    } else if (require(d, has(d, "pending_count"))) {
        operand out = destination(d, 0, U32), token = source(d, 1, B64);
        struct instruction *op = emit(d, op_mbarrier_pending);
        op->in[0] = token;
        op->out[0] = out;
    }
}

static void lower_copy_step(struct decoder *d)
{
    if (has(d, "commit_group wait_all"))
        emit(d, op_commit_copies);
    if (has(d, "wait_group wait_all"))
        emit(d, op_wait_for_copies)->offset =
            d->argument_count ? lexer_integer(&d->arguments[0]) : 0;
}

bool lower_async(struct decoder *d)
{
    if (!text_among(d->name, "cp mbarrier"))
        return false;
    require(d, form_knows_all_but(d->mnemonic, OWN_WORDS));
    if (text_is(d->name, "mbarrier"))
        lower_barrier(d);
    else if (has(d, "mbarrier"))
        emit_barrier_use(d, has(d, "noinc") ? op_mbarrier_copies_arrive : op_mbarrier_await_copies,
                         TYPE_NONE, U32);
    else if (has(d, "commit_group wait_group wait_all"))
        lower_copy_step(d);
    else
        lower_copy(d);
    return true;
}
