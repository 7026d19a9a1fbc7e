/* What the parts of the decoder share. decode.c reads statements, operand.c their operands, the
 * lower_*.c files turn each into instructions, and flow.c and registers.c finish a function. */
#ifndef CUGRADE_EMULATOR_DECODER_H
#define CUGRADE_EMULATOR_DECODER_H

#include "emulator/ptx/code.h"

enum { MAX_ARGUMENTS = 6, LITERAL_CACHE = 509 };

/* A name in scope. variable.address is a first register number or an offset in its space. */
struct symbol {
    struct variable variable;
    bool in_frame;
    size_t scope;
};

/* A label, a use of one, or a .branchtargets list. */
struct label {
    struct text name;
    size_t scope, block;
    struct lexer targets;
};

/* The branch around a guarded instruction, by block. */
struct skip {
    size_t from, to;
};

/* What lasts for all functions of a kernel. */
struct linkage {
    struct kernel *kernel;
    struct pool scratch;
    operand literals[LITERAL_CACHE];
    operand dynamic_shared;
    uint64_t dynamic_alignment;
    uint64_t *shared_addresses; /* by module variable; 0 until it is used */
};

/* A move that follows the statement, since its result has another width than its register. */
struct fixup {
    operand to, from;
    enum type type;
};

/* A place in the source, and the line of the student's own code that it stands for. */
struct position {
    struct location written, own;
    uint32_t column;
};

struct decoder {
    struct linkage *linkage;
    struct function *function;
    LIST(struct instruction) code;
    LIST(size_t) block_ends; /* index in code of each block's last instruction */
    LIST(struct symbol) symbols;
    LIST(struct label) labels, jumps, tables;
    LIST(struct skip) skips;
    LIST(size_t) outer_scopes; /* by scope */
    size_t scope;
    uint32_t register_count, weight;
    operand carry;
    struct location location;
    LIST(struct position) inlined; /* those in the toolkit's headers */
    bool is_merged;

    /* The statement at hand. */
    struct text mnemonic, name;
    struct form form;
    struct lexer arguments[MAX_ARGUMENTS];
    size_t argument_count;
    struct fixup fixups[MAX_OUTPUTS];
    size_t fixup_count;
    bool failed;
};

/* Marks the statement as failed unless condition holds, which it returns. */
static inline bool require(struct decoder *d, bool condition)
{
    d->failed |= !condition;
    return condition;
}

/* emit.c */

/* The pointer holds until the next instruction is emitted, so have the operands ready. */
struct instruction *emit(struct decoder *d, handler *run);
/* Emits an instruction of ops/vector.c by its mnemonic. Without out it makes a register. */
operand emit_vector(struct decoder *d, const char *mnemonic, operand out, operand a, operand b,
                    operand c);
void emit_move(struct decoder *d, operand to, operand from, enum type type);
/* Ends the current block, which goes on to the following one, and returns its last instruction. */
struct instruction *emit_ending(struct decoder *d, enum ending ending);
/* Jumps where condition holds, or always if there is none. */
void emit_jump(struct decoder *d, operand condition, struct text label);
/* The lanes in which condition holds skip what is emitted between these two. */
size_t emit_skip(struct decoder *d, operand condition);
void emit_skip_end(struct decoder *d, size_t skip);
operand new_register(struct decoder *d, enum type type);
operand literal(struct decoder *d, enum type type, uint64_t value);
/* A literal that is shared with no other, to be filled in later. */
operand new_literal(struct decoder *d, enum type type);

/* operand.c. Each marks the statement as failed if it finds something else, and returns a row that
 * is as wide as type. */

operand parse_source(struct decoder *d, struct lexer *at, enum type type);
operand parse_destination(struct decoder *d, struct lexer *at, enum type type);
operand source(struct decoder *d, size_t argument, enum type type);
operand destination(struct decoder *d, size_t argument, enum type type);
/* Reads "{a, b}", or a lone operand as a vector of one, with either of the parse functions. */
void parse_vector(struct decoder *d, size_t argument, enum type type, size_t count,
                  operand parse(struct decoder *, struct lexer *, enum type), operand *rows);
/* Reads "d" or "d|p". */
void parse_destination_pair(struct decoder *d, enum type type, operand rows[2]);

struct address {
    operand base;
    uint64_t offset;
    const struct symbol *symbol; /* if the base is one of the function's variables */
};
struct address parse_address(struct decoder *d, size_t argument);

const struct symbol *find_symbol(const struct decoder *d, struct text name);
/* Returns the address in shared memory. */
uint64_t place_shared(struct linkage *linkage, const struct variable *variable);

/* location.c: reads what follows .loc. */
void read_location(struct decoder *d, struct lexer *at);

/* lower_memory.c */

/* Of as many bytes as d->form says. */
struct instruction *emit_access(struct decoder *d, handler *run, struct address address);
/* Lets the scheduler see a loop that waits for another thread. */
void emit_poll(struct decoder *d, operand address, operand value);

/* Each returns false if the statement is not of its kind. The first three know words of their
 * own, which d->form lacks. */
bool lower_matrix(struct decoder *d);
bool lower_texture(struct decoder *d);
bool lower_async(struct decoder *d);
bool lower_arithmetic(struct decoder *d);
bool lower_memory(struct decoder *d);
bool lower_control(struct decoder *d);

void rank_blocks(struct function *function, struct pool *scratch);
void allocate_registers(struct function *function, uint32_t register_count, struct pool *scratch);

#endif
