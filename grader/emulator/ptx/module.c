#include "emulator/ptx/module.h"

/* Keeps sums of sizes far from overflow. */
#define MAX_VARIABLE_BYTES (UINT64_C(1) << 40)

enum { MAX_ALIGNMENT = 1 << 16, MAX_REGISTER_RANGE = 1 << 20, FILES_A_UNIT = 1 << 16 };

static bool at_directive(const struct lexer *lexer)
{
    return lexer->token.length && *lexer->token.start == '.';
}

/* Inline assembly may run the words together, as in ".reg.b32". */
static void parse_attribute(struct lexer *lexer, struct variable *variable, unsigned *elements)
{
    struct text word = lexer_take(lexer);
    struct form form;
    form_parse(word, &form);
    if (memmem(word.start, word.length, ".align", strlen(".align"))) {
        variable->alignment = lexer_integer(lexer);
    } else if (text_is(word, ".attribute")) {
        lexer_accept(lexer, "(");
        variable->is_managed = lexer_accept(lexer, ".managed");
        lexer_skip_past(lexer, ")");
    }
    variable->is_register |= word.length >= 4 && memcmp(word.start, ".reg", 4) == 0;
    variable->space = variable->space ? variable->space : form.space;
    variable->type = variable->type ? variable->type : form.type;
    *elements = form.elements > 1 ? form.elements : *elements;
}

bool variable_parse(struct lexer *lexer, struct variable *variable)
{
    unsigned elements = 1;
    *variable = (struct variable){.initializer = lexer_open(text_of(""))};
    while (at_directive(lexer))
        parse_attribute(lexer, variable, &elements);
    if (!variable->type || (variable->is_register && elements > 1))
        return false;
    variable->name = lexer_take(lexer);
    variable->bytes = type_bits(variable->type) / 8 * elements;
    if (!variable->alignment)
        variable->alignment = variable->bytes;
    if (lexer_accept(lexer, "<")) {
        uint64_t range = lexer_integer(lexer);
        if (range > MAX_REGISTER_RANGE || !lexer_accept(lexer, ">"))
            return false;
        variable->range = range;
    }
    while (lexer_accept(lexer, "[")) {
        if (__builtin_mul_overflow(variable->bytes, lexer_integer(lexer), &variable->bytes) ||
            !lexer_accept(lexer, "]"))
            return false;
    }
    if (lexer_accept(lexer, "="))
        variable->initializer = *lexer;
    return variable->bytes <= MAX_VARIABLE_BYTES && variable->alignment <= MAX_ALIGNMENT;
}

/* Moves past the brace that closes the one just read. */
static void skip_braces(struct lexer *lexer)
{
    for (size_t depth = 1; depth && lexer->token.length;) {
        char sign = *lexer_take(lexer).start;
        depth += (sign == '{') - (sign == '}');
    }
}

static struct lexer parse_parentheses(struct lexer *lexer)
{
    if (!lexer_accept(lexer, "("))
        return lexer_open(text_of(""));
    struct lexer inside = *lexer;
    lexer_skip_past(lexer, ")");
    return inside;
}

static void parse_tuning(struct lexer *lexer, struct routine *routine)
{
    while (lexer->token.length && !text_among(lexer->token, "{ ;")) {
        struct text word = lexer_take(lexer);
        if (text_is(word, ".pragma"))
            lexer_skip_past(lexer, ";");
        if (!text_among(word, ".maxntid .reqntid"))
            continue;
        routine->max_threads = lexer_integer(lexer);
        while (lexer_accept(lexer, ","))
            routine->max_threads *= lexer_integer(lexer);
    }
}

static void parse_routine(struct module *module, struct lexer *lexer, bool is_public)
{
    struct routine routine = {.unit = module->last_unit,
                              .is_kernel = text_is(lexer_take(lexer), ".entry"),
                              .is_public = is_public};
    routine.results = parse_parentheses(lexer);
    routine.name = lexer_take(lexer);
    routine.parameters = parse_parentheses(lexer);
    parse_tuning(lexer, &routine);
    routine.has_body = lexer_accept(lexer, "{");
    routine.body = *lexer;
    if (routine.has_body)
        skip_braces(lexer);
    module->uses_heap |= text_is(routine.name, "malloc");

    const struct routine *declared = module_routine(module, routine.unit, routine.name);
    if (!declared || (declared->unit != routine.unit && !is_public))
        *LIST_ADD(&module->pool, module->routines) = routine;
    else if (routine.has_body)
        module->routines.items[declared - module->routines.items] = routine;
}

static void parse_file(struct module *module, struct lexer *lexer)
{
    uint64_t number = module->last_unit->first_file + lexer_integer(lexer);
    struct text quoted = lexer_take(lexer);
    if (quoted.length < 2)
        return;
    const char *end = quoted.start + quoted.length - 1;
    const char *slash = memrchr(quoted.start, '/', quoted.length - 1);
    const char *name = (slash ? slash : quoted.start) + 1;
    bool in_include = memmem(quoted.start, quoted.length, "/include/", strlen("/include/"));
    *LIST_ADD(&module->pool, module->files) = (struct source_file){
        number, {quoted.start + 1, quoted.length - 2}, {name, end - name}, in_include};
}

/* Each unit that uses a variable of a template defines it, and the first one counts. */
static void parse_variable(struct module *module, struct lexer *lexer, bool is_extern,
                           bool is_public)
{
    struct variable variable;
    if (variable_parse(lexer, &variable) && (!is_extern || variable.space == SPACE_SHARED)) {
        variable.unit = module->last_unit;
        variable.is_extern = is_extern;
        variable.is_public = is_public;
        if (!is_public || !module_variable(module, variable.unit, variable.name))
            *LIST_ADD(&module->pool, module->variables) = variable;
    }
    lexer_skip_past(lexer, ";");
}

void module_parse(struct module *module, struct text ptx)
{
    *module = (struct module){0};
    module_add(module, ptx);
}

void module_add(struct module *module, struct text ptx)
{
    struct unit *unit = pool_take(&module->pool, sizeof *unit);
    *unit =
        (struct unit){ptx, module->last_unit ? module->last_unit->first_file + FILES_A_UNIT : 0};
    module->last_unit = unit;
    for (struct lexer lexer = lexer_open(ptx); lexer.token.length;) {
        bool is_extern = lexer_accept(&lexer, ".extern");
        bool is_public = text_among(lexer.token, ".visible .weak .common");
        if (is_public)
            lexer_take(&lexer);
        if (text_among(lexer.token, ".entry .func"))
            parse_routine(module, &lexer, is_public || is_extern);
        else if (text_among(lexer.token, ".global .const .shared"))
            parse_variable(module, &lexer, is_extern, is_public);
        else if (lexer_accept(&lexer, ".file"))
            parse_file(module, &lexer);
        else if (text_is(lexer_take(&lexer), "{"))
            skip_braces(&lexer);
    }
}

void module_free(struct module *module)
{
    pool_free(&module->pool);
}

#define FIND(list, wanted_unit, wanted_name)                                                       \
    ({                                                                                             \
        __typeof__(*(list).items) *found = NULL;                                                   \
        for (size_t i = 0; i < (list).count && !(found && found->unit == (wanted_unit)); i++) {    \
            __typeof__(found) item = &(list).items[i];                                             \
            if ((!(wanted_unit) || item->unit == (wanted_unit) || item->is_public) &&              \
                text_equal(item->name, wanted_name))                                               \
                found = item;                                                                      \
        }                                                                                          \
        found;                                                                                     \
    })

struct variable *module_variable(const struct module *module, const struct unit *unit,
                                 struct text name)
{
    return FIND(module->variables, unit, name);
}

const struct routine *module_routine(const struct module *module, const struct unit *unit,
                                     struct text name)
{
    return FIND(module->routines, unit, name);
}

const struct source_file *module_file(const struct module *module, uint64_t number)
{
    for (size_t i = 0; i < module->files.count; i++)
        if (module->files.items[i].number == number)
            return &module->files.items[i];
    return NULL;
}

/* Reads "name", "generic(name)" or either with "+offset". */
static bool parse_address(const struct module *module, const struct unit *unit, struct lexer *lexer,
                          uint64_t *address)
{
    bool wrapped = lexer_accept(lexer, "generic") && lexer_accept(lexer, "(");
    struct text name = lexer_take(lexer);
    const struct variable *variable = module_variable(module, unit, name);
    const struct routine *routine = module_routine(module, unit, name);
    if ((!variable && !routine) || (wrapped && !lexer_accept(lexer, ")")))
        return false;
    *address =
        variable ? variable->address : FUNCTION_ADDRESSES + (routine - module->routines.items);
    if (lexer_accept(lexer, "+"))
        *address += lexer_integer(lexer);
    return true;
}

static bool parse_element(const struct module *module, struct lexer *lexer,
                          const struct variable *variable, uint64_t *value)
{
    struct number number;
    if (!lexer_number(lexer, &number))
        return parse_address(module, variable->unit, lexer, value);
    *value = type_literal(variable->type, number);
    if (!lexer_accept(lexer, "("))
        return true;
    /* "0xFF00(name)" picks one byte of an address, in a packed struct. */
    if (!number.bits || !parse_address(module, variable->unit, lexer, value))
        return false;
    *value = (*value & number.bits) >> __builtin_ctzll(number.bits);
    return lexer_accept(lexer, ")");
}

bool module_initialize(const struct module *module, const struct variable *variable, char *memory)
{
    size_t step = type_bits(variable->type) / 8, filled = 0;
    for (struct lexer lexer = variable->initializer;
         lexer.token.length && !text_is(lexer.token, ";");) {
        uint64_t value;
        if (lexer_accept(&lexer, ",") || lexer_accept(&lexer, "{") || lexer_accept(&lexer, "}"))
            continue;
        if (filled + step > variable->bytes || !parse_element(module, &lexer, variable, &value))
            return false;
        memcpy(memory + filled, &value, step);
        filled += step;
    }
    return true;
}
