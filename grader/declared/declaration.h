/* What a problem.ini declares: the student's function, the keys of its cases, and the tolerance. */
#ifndef CUGRADE_DECLARATION_H
#define CUGRADE_DECLARATION_H

#include "base/arena.h"
#include "config/config.h"
#include "declared/element.h"
#include "kit/declared.h"

/* A plan's args are the scalars, reals as the bits of a double. The last is the type's number. */
enum { DECLARED_MAX_SCALARS = PROBLEM_MAX_ARGS - 1, DECLARED_TYPE_ARG = DECLARED_MAX_SCALARS };

/* C text from the file, with its line for the compiler's messages. The text is NULL if absent. */
struct expression {
    const char *text;
    int line;
};

enum role { ROLE_SCALAR, ROLE_INPUT, ROLE_OUTPUT, ROLE_IN_PLACE, ROLE_RETURNED };

struct parameter {
    const char *name;
    enum role role;
    const struct element *type; /* NULL for T */

    /* A scalar's place among the keys; a buffer's among the inputs and the outputs, or -1. */
    int key, input, output;

    const char *sizes[DECLARED_MAX_SIZES]; /* expressions, the outermost first */
    size_t size_count;
    const char *distribution;  /* of an input, or "" for that of its type */
    struct expression counted; /* how many of an output's leading elements are checked */
};

/* A number or a word that a case gives, or that is computed from those. */
struct key {
    const char *name;
    enum field_kind kind;
    const char *fallback; /* NULL if every case must give it */
    const char *words;
    const char *computed;
    const struct parameter *parameter; /* NULL unless the function is given it */
};

struct tolerance {
    bool is_given;
    double value;
};

/* The call style that a problem's staff solution, text and wrong solution are written for. */
enum declared_style { DECLARED_FOR_ANY, DECLARED_FOR_HOST, DECLARED_FOR_DEVICE };

struct declaration {
    struct arena arena;
    const char *path, *title;
    const char *function;
    int function_line;
    enum declared_style style;
    bool reads_all;

    struct parameter parameters[DECLARED_MAX_PARAMETERS]; /* what is returned comes last */
    size_t parameter_count;
    int input_count, output_count;
    struct key keys[PROBLEM_MAX_ARGS];
    size_t key_count;

    /* What T stands for. A function without T has one type, which is NULL. */
    const struct element *types[DECLARED_MAX_TYPES];
    size_t type_count;

    struct tolerance tolerance, tolerances[ELEMENT_BFLOAT16 + 1]; /* of all reals; of each kind */
    struct expression scale, require, flops, bytes;
};

/* Whether the file declares a function, and is not there only to extend or to name a problem. */
bool declaration_is_in(const struct config *config);

/* Free it also after a failure. */
int declaration_read(struct declaration *declaration, const struct config *config,
                     struct error *err);
void declaration_free(struct declaration *declaration);

/* Fails if the problem is written for the other call style. */
int declaration_check_style(const struct declaration *declaration, bool on_device,
                            struct error *err);

/* The parameter's type when T is the declaration's type number `type`. */
const struct element *declaration_type_of(const struct declaration *declaration,
                                          const struct parameter *parameter, size_t type);

/* What an output of that type may be off by, as a share of its size or of the scale. */
double declaration_tolerance(const struct declaration *declaration, size_t type,
                             const struct element *output);

/* The key of that name in any letter case, or NULL. */
const struct key *declaration_key(const struct declaration *declaration, const char *name);

#endif
