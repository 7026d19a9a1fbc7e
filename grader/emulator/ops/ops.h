/* What the decoder chooses from.
 *
 * Each arithmetic instruction has a scalar definition that covers all its types and modifiers, one
 * lane at a time. The common forms also have a vector handler, which takes its place. */
#ifndef CUGRADE_EMULATOR_OPS_H
#define CUGRADE_EMULATOR_OPS_H

#include "emulator/ptx/code.h"

#define TYPE_SET(type) (1U << (type))
enum {
    BIT_TYPES = TYPE_SET(B16) | TYPE_SET(B32) | TYPE_SET(B64),
    INTEGER_TYPES = TYPE_SET(U16) | TYPE_SET(U32) | TYPE_SET(U64) | TYPE_SET(S16) | TYPE_SET(S32) |
                    TYPE_SET(S64),
    WORD_TYPES = TYPE_SET(U32) | TYPE_SET(S32),
    IEEE_TYPES = TYPE_SET(F32) | TYPE_SET(F64),
    PAIR_TYPES = TYPE_SET(F16X2) | TYPE_SET(BF16X2),
    REAL_TYPES = IEEE_TYPES | PAIR_TYPES | TYPE_SET(F16) | TYPE_SET(BF16),
};

struct operation {
    const char *name;
    /* The result, then the inputs. t: the form's type; s: its second type; w: like t, but twice as
     * wide under .wide; u: u32; p: a predicate. */
    const char *signature;
    uint32_t types, flags; /* those it accepts */
    scalar *compute;
};

/* Each ends with an entry that has no name. */
extern const struct operation integer_operations[], bit_operations[], real_operations[],
    conversions[];
/* FLAG_HI picks the upper halves of a pair. */
extern const struct operation comparison;
scalar real_add;
/* What an atomic with the operands b and c leaves in the place of old. */
uint64_t atomic_update(const struct form *form, uint64_t old, uint64_t b, uint64_t c);

/* NULL if that form has none. */
handler *vector_handler(struct text mnemonic);
/* The same for a statement of the program, whose rounding the caller sees to if the form has no
 * handler of its own. */
handler *vector_shortcut(struct text mnemonic);

/* For each lane of a shuffle, the lane that it reads. */
void shuffle_sources(const struct instruction *op, char *registers, uint32_t *sources);

struct special {
    const char *name;
    handler *run;
    enum type type;
    uint32_t which;
};
const struct special *special_find(struct text name);

handler op_scalar, op_rounded, op_pack, op_unpack, op_nothing; /* scalar.c */
handler op_frame_address, op_active_mask, op_poll, op_fence;   /* special.c */
handler op_trap, op_lacking;                                   /* machine/fault.c */
handler op_load, op_store, op_atomic;                          /* memory.c, atomic.c */
handler op_shuffle, op_vote, op_match, op_reduce;              /* collective.c */

#endif
