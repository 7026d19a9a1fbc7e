#include "emulator/ops/ops.h"
#include "emulator/ptx/decoder.h"

/* Whether name is the variable, or one of the registers that "%r<9>" declares. */
static bool declares(const struct variable *variable, struct text name, uint64_t *index)
{
    size_t stem = variable->name.length;
    *index = 0;
    if (!variable->range)
        return text_equal(variable->name, name);
    if (name.length <= stem || memcmp(name.start, variable->name.start, stem) != 0)
        return false;
    for (size_t i = stem; i < name.length; i++) {
        unsigned digit = name.start[i] - '0';
        *index = *index * 10 + digit;
        if (digit > 9 || *index >= variable->range)
            return false;
    }
    return true;
}

static const struct symbol *find_indexed(const struct decoder *d, struct text name, uint64_t *index)
{
    for (size_t i = d->symbols.count; i--;)
        if (declares(&d->symbols.items[i].variable, name, index))
            return &d->symbols.items[i];
    return NULL;
}

const struct symbol *find_symbol(const struct decoder *d, struct text name)
{
    uint64_t index;
    return find_indexed(d, name, &index);
}

static operand find_register(const struct decoder *d, struct text name)
{
    uint64_t index;
    const struct symbol *symbol = find_indexed(d, name, &index);
    if (!symbol || !symbol->variable.is_register)
        return 0;
    return (symbol->variable.address + index) << OPERAND_TAG_BITS | OPERAND_REGISTER |
           (type_bits(symbol->variable.type) == 64 ? OPERAND_WIDE : 0);
}

static bool fits(operand row, enum type type)
{
    return !!(row & OPERAND_WIDE) == (type_bits(type) == 64);
}

static operand resized(struct decoder *d, operand row, enum type type)
{
    if (fits(row, type))
        return row;
    operand copy = new_register(d, type);
    emit_move(d, copy, row, U32);
    return copy;
}

static operand read_special(struct decoder *d, handler *run, enum type type, uint64_t which)
{
    struct instruction *op = emit(d, run);
    op->offset = which;
    return op->out[0] = new_register(d, type);
}

uint64_t place_shared(struct linkage *linkage, const struct variable *variable)
{
    uint64_t offset = round_up(linkage->kernel->static_shared_bytes, variable->alignment);
    linkage->kernel->static_shared_bytes = offset + variable->bytes;
    return RESERVED_SHARED_BYTES + offset;
}

static struct shared_array *shared_array_at(struct kernel *kernel, const struct variable *variable,
                                            uint32_t start, uint32_t bytes)
{
    for (size_t i = 0; i < kernel->shared_arrays.count; i++)
        if (kernel->shared_arrays.items[i].start == start &&
            kernel->shared_arrays.items[i].bytes == bytes)
            return &kernel->shared_arrays.items[i];
    struct shared_array *array = LIST_ADD(&kernel->pool, kernel->shared_arrays);
    *array = (struct shared_array){.name = variable->name, .start = start, .bytes = bytes};
    return array;
}

static operand shared_address(struct decoder *d, const struct variable *variable, uint64_t address,
                              enum type type)
{
    struct shared_array *array = shared_array_at(d->linkage->kernel, variable,
                                                 address - RESERVED_SHARED_BYTES, variable->bytes);
    operand *row = &array->rows[type_bits(type) == 64];
    if (!*row)
        literal_fill(*row = new_literal(d, type), address);
    return *row;
}

static operand module_address(struct decoder *d, const struct variable *variable, enum type type)
{
    struct linkage *linkage = d->linkage;
    if (variable->space != SPACE_SHARED)
        return literal(d, type, variable->address);
    if (variable->is_extern) {
        if (variable->alignment > linkage->dynamic_alignment)
            linkage->dynamic_alignment = variable->alignment;
        if (!linkage->dynamic_shared)
            linkage->dynamic_shared = new_literal(d, U32);
        return shared_array_at(linkage->kernel, variable, 0, 0)->rows[0] = linkage->dynamic_shared;
    }
    uint64_t *address =
        &linkage->shared_addresses[variable - linkage->kernel->module->variables.items];
    if (!*address)
        *address = place_shared(linkage, variable);
    return shared_address(d, variable, *address, type);
}

/* Taking a function's address is what gets it decoded. */
static operand routine_address(struct decoder *d, const struct routine *routine)
{
    struct kernel *kernel = d->linkage->kernel;
    size_t index = routine - kernel->module->routines.items;
    if (!routine->is_kernel)
        kernel->functions[index].routine = routine;
    return literal(d, U64, FUNCTION_ADDRESSES + index);
}

/* The row, of either width, that a name stands for. */
static operand named_value(struct decoder *d, struct text name, enum type type)
{
    const struct module *module = d->linkage->kernel->module;
    operand row = find_register(d, name);
    if (row)
        return row;
    const struct symbol *symbol = find_symbol(d, name);
    if (symbol && symbol->in_frame)
        return read_special(d, op_frame_address, U64, symbol->variable.address);
    if (symbol && symbol->variable.space == SPACE_SHARED)
        return shared_address(d, &symbol->variable, symbol->variable.address, type);
    if (symbol)
        return literal(d, type, symbol->variable.address);
    const struct special *special = special_find(name);
    if (special)
        return read_special(d, special->run, special->type, special->which);
    const struct variable *variable = module_variable(module, d->function->routine->unit, name);
    if (variable)
        return module_address(d, variable, type);
    const struct routine *routine = module_routine(module, d->function->routine->unit, name);
    if (routine)
        return routine_address(d, routine);
    require(d, text_is(name, "WARP_SZ"));
    return literal(d, type, WARP_LANES);
}

operand parse_source(struct decoder *d, struct lexer *at, enum type type)
{
    struct number number;
    if (lexer_number(at, &number))
        return literal(d, type, type_literal(type, number));
    bool negated = lexer_accept(at, "!");
    operand row = resized(d, named_value(d, lexer_take(at), type), type);
    if (negated && require(d, type == PRED))
        return emit_vector(d, "not.pred", 0, row, 0, 0);
    if (lexer_accept(at, "+"))
        return emit_vector(d, row & OPERAND_WIDE ? "add.s64" : "add.s32", 0, row,
                           literal(d, type, lexer_integer(at)), 0);
    return row;
}

operand parse_destination(struct decoder *d, struct lexer *at, enum type type)
{
    struct text name = lexer_take(at);
    operand row = find_register(d, name);
    if (row && fits(row, type))
        return row;
    operand stand_in = new_register(d, type);
    if (!text_is(name, "_") && require(d, row && d->fixup_count < MAX_OUTPUTS))
        d->fixups[d->fixup_count++] = (struct fixup){row, stand_in, type};
    return stand_in;
}

static struct lexer argument_at(struct decoder *d, size_t argument)
{
    return require(d, argument < d->argument_count) ? d->arguments[argument]
                                                    : lexer_open(text_of(""));
}

static void require_end(struct decoder *d, const struct lexer *at)
{
    require(d, text_among(at->token, ", ;"));
}

void parse_vector(struct decoder *d, size_t argument, enum type type, size_t count,
                  operand parse(struct decoder *, struct lexer *, enum type), operand *rows)
{
    struct lexer at = argument_at(d, argument);
    bool braced = lexer_accept(&at, "{");
    for (size_t i = 0; i < count; i++) {
        require(d, i == 0 || (braced && lexer_accept(&at, ",")));
        rows[i] = parse(d, &at, type);
    }
    require(d, !braced || lexer_accept(&at, "}"));
    require_end(d, &at);
}

operand source(struct decoder *d, size_t argument, enum type type)
{
    operand row;
    parse_vector(d, argument, type, 1, parse_source, &row);
    return row;
}

operand destination(struct decoder *d, size_t argument, enum type type)
{
    operand row;
    parse_vector(d, argument, type, 1, parse_destination, &row);
    return row;
}

void parse_destination_pair(struct decoder *d, enum type type, operand rows[2])
{
    struct lexer at = argument_at(d, 0);
    rows[0] = parse_destination(d, &at, type);
    rows[1] = lexer_accept(&at, "|") ? parse_destination(d, &at, PRED) : 0;
    require_end(d, &at);
}

struct address parse_address(struct decoder *d, size_t argument)
{
    struct lexer at = argument_at(d, argument);
    struct address address = {0};
    struct number number;
    enum type width = d->form.space == SPACE_SHARED ? U32 : U64;
    require(d, lexer_accept(&at, "["));
    if (lexer_number(&at, &number)) {
        address.base = literal(d, width, number.bits);
    } else {
        const struct symbol *symbol = find_symbol(d, at.token);
        const struct variable *variable =
            symbol
                ? &symbol->variable
                : module_variable(d->linkage->kernel->module, d->function->routine->unit, at.token);
        address.symbol = symbol && !symbol->variable.is_register ? symbol : NULL;
        address.base = named_value(d, lexer_take(&at), width);
        /* A generic access that names a variable is an access to that variable's space. */
        if (variable && d->form.space == SPACE_GENERIC)
            d->form.space = variable->space;
    }
    lexer_accept(&at, "+");
    address.offset = lexer_integer(&at);
    require(d, lexer_accept(&at, "]"));
    require_end(d, &at);
    return address;
}
