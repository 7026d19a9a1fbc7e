#include "emulator/events.h"
#include "emulator/ops/ops.h"
#include "emulator/ptx/decoder.h"

enum { MAX_REGISTERS = 1 << 21, FRAME_ALIGNMENT = 16 };

static struct pool *scratch(struct decoder *d)
{
    return &d->linkage->scratch;
}

/* Gives a variable its place in an area of at most limit bytes. */
static bool place(struct variable *variable, uint32_t *used, uint64_t limit)
{
    variable->address = round_up(*used, variable->alignment);
    if (variable->address + variable->bytes > limit)
        return false;
    *used = variable->address + variable->bytes;
    return true;
}

static bool declare(struct decoder *d, struct variable *variable, bool is_kernel_parameter)
{
    bool in_frame = false, placed = true;
    if (variable->is_register) {
        variable->address = d->register_count;
        placed = d->register_count < MAX_REGISTERS;
        d->register_count += !placed ? 0 : variable->range ? variable->range : 1;
    } else if (is_kernel_parameter) {
        placed = place(variable, &d->linkage->kernel->parameter_bytes, MAX_PARAMETER_BYTES);
    } else if (variable->space == SPACE_SHARED) {
        variable->address = place_shared(d->linkage, variable);
    } else {
        in_frame = true;
        placed = (variable->space == SPACE_LOCAL || variable->space == SPACE_PARAM) &&
                 place(variable, &d->function->local_bytes, MAX_LOCAL_BYTES);
    }
    if (placed)
        *LIST_ADD(scratch(d), d->symbols) = (struct symbol){*variable, in_frame, d->scope};
    return placed;
}

static void emit_lack(struct decoder *d, struct text what)
{
    emit(d, op_lacking)->mnemonic = what;
}

static void declare_parameters(struct decoder *d, struct lexer at, slot_list *slots)
{
    const struct routine *routine = d->function->routine;
    while (at.token.length && !text_is(at.token, ")")) {
        struct variable variable;
        if (!variable_parse(&at, &variable) || variable.is_register ||
            !declare(d, &variable, routine->is_kernel)) {
            emit_lack(d, text_of(".param"));
            return;
        }
        *LIST_ADD(&d->linkage->kernel->pool, *slots) =
            (struct slot){variable.address, variable.bytes};
        lexer_accept(&at, ",");
    }
}

/* A name that cannot be declared fails the instructions that use it. */
static void read_declaration(struct decoder *d, struct lexer *at)
{
    struct variable variable;
    if (variable_parse(at, &variable)) {
        while (declare(d, &variable, false) && lexer_accept(at, ",")) {
            variable.name = lexer_take(at);
            variable.range = 0;
        }
    }
    lexer_skip_past(at, ";");
}

static void read_label(struct decoder *d, struct lexer *at, struct text name)
{
    struct label label = {.name = name, .scope = d->scope};
    if (lexer_accept(at, ".branchtargets")) {
        label.targets = *at;
        *LIST_ADD(scratch(d), d->tables) = label;
        lexer_skip_past(at, ";");
    } else if (text_among(at->token, ".callprototype .calltargets")) {
        lexer_skip_past(at, ";");
    } else {
        size_t ends = d->block_ends.count;
        if (d->weight || d->code.count > (ends ? d->block_ends.items[ends - 1] + 1 : 0))
            emit_ending(d, END_JUMP);
        label.block = d->function->blocks.count;
        *LIST_ADD(scratch(d), d->labels) = label;
    }
}

static void split_arguments(struct decoder *d, struct lexer *at)
{
    int depth = 0;
    bool starts = true;
    d->argument_count = 0;
    while (at->token.length && !lexer_accept(at, ";")) {
        if (starts && require(d, d->argument_count < MAX_ARGUMENTS))
            d->arguments[d->argument_count++] = *at;
        char sign = *lexer_take(at).start;
        depth += !!strchr("{([", sign) - !!strchr("})]", sign);
        starts = sign == ',' && depth == 0;
    }
}

static void lower(struct decoder *d)
{
    size_t code = d->code.count, blocks = d->function->blocks.count, jumps = d->jumps.count;
    if (!d->failed && !lower_matrix(d) && !lower_texture(d) && !lower_async(d))
        require(d, !(d->form.flags & FLAG_UNKNOWN) &&
                       (lower_memory(d) || lower_control(d) || lower_arithmetic(d)));
    for (size_t i = 0; i < d->fixup_count; i++)
        emit_move(d, d->fixups[i].to, d->fixups[i].from, d->fixups[i].type);
    if (!d->failed)
        return;
    d->code.count = code;
    d->block_ends.count = d->function->blocks.count = blocks;
    d->jumps.count = jumps;
    emit_lack(d, d->mnemonic);
}

static void lower_guarded(struct decoder *d, operand guard)
{
    size_t skip = emit_skip(d, emit_vector(d, "not.pred", 0, guard, 0, 0));
    lower(d);
    emit_skip_end(d, skip);
}

static void read_instruction(struct decoder *d, struct lexer *at)
{
    d->failed = false;
    d->fixup_count = 0;
    operand guard = lexer_accept(at, "@") ? parse_source(d, at, PRED) : 0;
    d->mnemonic = lexer_take(at);
    if (lexer_accept(at, ":")) {
        read_label(d, at, d->mnemonic);
        return;
    }
    d->name = form_parse(d->mnemonic, &d->form);
    d->weight++;
    split_arguments(d, at);
    if (text_is(d->name, "bra") && d->argument_count == 1 && !d->failed)
        emit_jump(d, guard, d->arguments[0].token);
    else if (guard && !d->failed)
        lower_guarded(d, guard);
    else
        lower(d);
}

static void leave_scope(struct decoder *d)
{
    while (d->symbols.count && d->symbols.items[d->symbols.count - 1].scope == d->scope)
        d->symbols.count--;
    d->scope = d->outer_scopes.items[d->scope];
}

static void read_body(struct decoder *d, struct lexer at)
{
    *LIST_ADD(scratch(d), d->outer_scopes) = 0;
    while (at.token.length) {
        if (lexer_accept(&at, "{")) {
            *LIST_ADD(scratch(d), d->outer_scopes) = d->scope;
            d->scope = d->outer_scopes.count - 1;
        } else if (lexer_accept(&at, "}")) {
            if (!d->scope)
                break;
            leave_scope(d);
        } else if (lexer_accept(&at, ".loc")) {
            read_location(d, &at);
        } else if (*at.token.start == '.') {
            read_declaration(d, &at);
        } else if (!lexer_accept(&at, ";")) {
            read_instruction(d, &at);
        }
    }
    emit_ending(d, END_RETURN);
    /* The last block is where jumps to unknown labels go. */
    emit_lack(d, text_of("bra"));
    emit_ending(d, END_EXIT);
}

static size_t jump_target(const struct decoder *d, const struct label *jump)
{
    for (size_t scope = jump->scope;; scope = d->outer_scopes.items[scope]) {
        for (size_t i = 0; i < d->labels.count; i++) {
            const struct label *label = &d->labels.items[i];
            if (label->scope == scope && text_equal(label->name, jump->name))
                return label->block;
        }
        if (!scope)
            return d->function->blocks.count - 1;
    }
}

static void link_blocks(struct decoder *d)
{
    struct basic_block *blocks = d->function->blocks.items;
    size_t bytes = d->code.count * sizeof *d->code.items;
    struct instruction *code =
        memcpy(pool_take(&d->linkage->kernel->pool, bytes), d->code.items, bytes);
    for (size_t i = 0; i < d->function->blocks.count; i++) {
        blocks[i].first = i ? blocks[i - 1].last + 1 : code;
        blocks[i].last = &code[d->block_ends.items[i]];
        if (blocks[i].ending != END_RETURN && blocks[i].ending != END_EXIT)
            blocks[i].next = &blocks[i + 1];
    }
    for (size_t i = 0; i < d->skips.count; i++)
        blocks[d->skips.items[i].from].taken = &blocks[d->skips.items[i].to];
    for (size_t i = 0; i < d->jumps.count; i++) {
        struct basic_block *from = &blocks[d->jumps.items[i].block];
        struct basic_block *to = &blocks[jump_target(d, &d->jumps.items[i])];
        *(from->ending == END_BRANCH ? &from->taken : &from->next) = to;
    }
}

static void number_sites(struct decoder *d)
{
    static uint32_t sites;
    for (size_t i = 0; i < d->code.count; i++)
        d->code.items[i].site = ++sites;
}

static void decode_function(struct linkage *linkage, struct function *function)
{
    const struct routine *routine = function->routine;
    struct decoder d = {.linkage = linkage, .function = function};
    d.carry = new_register(&d, U32);
    declare_parameters(&d, routine->results, &function->signature);
    if (!function->signature.count)
        *LIST_ADD(&linkage->kernel->pool, function->signature) = (struct slot){0};
    declare_parameters(&d, routine->parameters,
                       routine->is_kernel ? &linkage->kernel->parameters : &function->signature);
    read_body(&d, routine->body);
    function->local_bytes = round_up(function->local_bytes, FRAME_ALIGNMENT);
    number_sites(&d);
    link_blocks(&d);
    rank_blocks(function, &linkage->scratch);
    ANNOUNCE(decoded, linkage->kernel, function, d.register_count);
    allocate_registers(function, d.register_count, &linkage->scratch);
}

/* Decoding one function may ask for others. */
static struct function *next_wanted(const struct kernel *kernel)
{
    for (size_t i = 0; i < kernel->module->routines.count; i++) {
        struct function *function = &kernel->functions[i];
        if (function->routine && function->routine->has_body && !function->blocks.count)
            return function;
    }
    return NULL;
}

void kernel_decode(struct kernel *kernel, const struct module *module,
                   const struct routine *routine)
{
    *kernel = (struct kernel){.module = module};
    struct linkage linkage = {.kernel = kernel, .dynamic_alignment = FRAME_ALIGNMENT};
    linkage.shared_addresses =
        pool_take(&linkage.scratch, module->variables.count * sizeof(uint64_t));
    kernel->functions = pool_take(&kernel->pool, module->routines.count * sizeof(struct function));
    kernel->entry = &kernel->functions[routine - module->routines.items];
    kernel->entry->routine = routine;
    for (struct function *function; (function = next_wanted(kernel));)
        decode_function(&linkage, function);
    kernel->dynamic_shared_start = round_up(kernel->static_shared_bytes, linkage.dynamic_alignment);
    if (linkage.dynamic_shared)
        literal_fill(linkage.dynamic_shared, RESERVED_SHARED_BYTES + kernel->dynamic_shared_start);
    pool_free(&linkage.scratch);
}

void kernel_free(struct kernel *kernel)
{
    pool_free(&kernel->pool);
}
