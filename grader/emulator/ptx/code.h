/* Decoded code, as the machine runs it.
 *
 * Every value is a row: one 32-bit or 64-bit cell for each of a warp's lanes. Predicates are rows
 * of all ones or zero, narrower values leave the upper bits of their cells undefined, and literals
 * are rows that all warps share. So an instruction is one call of a loop over rows, which the C
 * compiler turns into a few vector instructions. Guards become branches, and whatever can make a
 * thread wait ends a basic block, so that the inner loop has nothing to check. */
#ifndef CUGRADE_EMULATOR_CODE_H
#define CUGRADE_EMULATOR_CODE_H

#include "emulator/device.h"
#include "emulator/ptx/module.h"

/* A row's address, or its offset in a frame's registers, with these tags. 0 is no operand. While a
 * function is being decoded, a register's number stands in for its offset. */
typedef uintptr_t operand;
enum { OPERAND_REGISTER = 1, OPERAND_WIDE = 2, OPERAND_TAGS = 3, OPERAND_TAG_BITS = 2 };

enum { MAX_INPUTS = 5, MAX_OUTPUTS = 4, ROW_BYTES = 4 * WARP_LANES };

/* One bit a lane. */
typedef uint32_t lanes;
#define ALL_LANES UINT32_MAX

struct warp;
struct instruction;
typedef void handler(struct warp *warp, const struct instruction *op, char *registers, lanes mask);
/* One lane's result. Each input is extended to 64 bits as its type says. */
typedef uint64_t scalar(const struct form *form, const uint64_t *x);

struct location {
    uint32_t file, line;
};

/* What the machine announces on an instruction's behalf. An access is to in[0] + offset, a load
 * fills out[], and a store writes in[1] and those after it. */
enum __attribute__((packed)) effect {
    EFFECT_NONE,
    EFFECT_LOAD,
    EFFECT_STORE,
    EFFECT_ATOMIC,
    EFFECT_FENCE,
};

struct instruction {
    handler *run;
    operand in[MAX_INPUTS], out[MAX_OUTPUTS];
    uint64_t offset; /* added to an address; which special register */
    struct form form;
    uint8_t bytes; /* of an access to memory */
    enum type in_type[MAX_INPUTS];
    enum effect effect;
    bool
        is_merged; /* by the compiler, from several lines; its location is that of the one before */
    uint32_t site; /* numbers the instructions of all kernels from 1, for listeners' tables */
    handler *rounded; /* what run calls after it has set a rounding mode */
    scalar *compute;
    struct text mnemonic;
    struct location location;
};

enum ending {
    END_JUMP,    /* to next */
    END_BRANCH,  /* to taken where in[0] holds, else to next */
    END_MEET,    /* wait for the lanes in in[MEMBERS], then run the instruction together */
    END_BARRIER, /* number in[0], for in[1] threads if given, reducing in[2] if given */
    END_CALL,    /* of the function at in[0] */
    END_RETURN,
    END_EXIT,
};
enum { MEMBERS = 3 };

/* A piece of a frame's local memory. */
struct slot {
    uint32_t offset, bytes;
};

/* The result first, empty if there is none, then the parameters. */
typedef LIST(struct slot) slot_list;

struct basic_block {
    struct instruction *first, *last; /* last belongs to the ending, and is not run with the rest */
    struct basic_block *next, *taken;
    enum ending ending;
    uint32_t weight; /* in PTX instructions */
    uint32_t rank;   /* diverged lanes meet again if the lowest rank always runs first */
    bool heads_loop;
    slot_list call;
};

struct function {
    const struct routine *routine;
    LIST(struct basic_block) blocks; /* starts at the first; none if the module has no body */
    slot_list signature;
    uint32_t register_bytes, local_bytes;
};

/* A literal row that each launch fills from its arguments. */
struct argument_row {
    operand row;
    uint32_t offset;
    enum type type;
};

struct shared_array {
    struct text name;
    uint32_t start, bytes; /* no bytes if it is extern, which begins at dynamic_shared_start */
    operand rows[2];       /* its address, narrow and wide, in literals that nothing else uses */
};

struct kernel {
    struct pool pool;
    const struct module *module;
    struct function *entry;
    struct function *functions; /* by routine; filled in for those that entry may reach */
    slot_list parameters;       /* without a result */
    LIST(struct argument_row) argument_rows;
    LIST(struct shared_array) shared_arrays;
    uint32_t parameter_bytes;
    uint64_t static_shared_bytes;
    uint64_t dynamic_shared_start; /* counted like static_shared_bytes */
};

/* Never fails: what it cannot decode becomes an instruction that ends in needs_gpu. */
void kernel_decode(struct kernel *kernel, const struct module *module,
                   const struct routine *routine);
void kernel_free(struct kernel *kernel);

static inline void *row_of(const char *registers, operand row)
{
    uintptr_t base = row & OPERAND_REGISTER ? (uintptr_t)registers : 0;
    return __builtin_assume_aligned((void *)(base + (row & ~(operand)OPERAND_TAGS)), 64);
}

static inline uint64_t cell_get(const char *registers, operand row, unsigned lane)
{
    void *cells = row_of(registers, row);
    return row & OPERAND_WIDE ? ((uint64_t *)cells)[lane] : ((uint32_t *)cells)[lane];
}

static inline void cell_set(char *registers, operand row, unsigned lane, uint64_t value)
{
    void *cells = row_of(registers, row);
    if (row & OPERAND_WIDE)
        ((uint64_t *)cells)[lane] = value;
    else
        ((uint32_t *)cells)[lane] = value;
}

static inline void literal_fill(operand row, uint64_t value)
{
    for (unsigned lane = 0; lane < WARP_LANES; lane++)
        cell_set(NULL, row, lane, value);
}

#endif
