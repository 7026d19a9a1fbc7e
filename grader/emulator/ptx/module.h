/* The outline of one PTX file, or of all that nvcc's -rdc has left to be linked: their variables,
 * functions and source files. Bodies stay text until a kernel that needs them is launched. */
#ifndef CUGRADE_EMULATOR_MODULE_H
#define CUGRADE_EMULATOR_MODULE_H

#include "emulator/pool.h"
#include "emulator/ptx/form.h"

/* Function pointers are numbers from here on, which no memory has. */
#define FUNCTION_ADDRESSES (UINT64_C(0xf) << 56)

/* One PTX file. */
struct unit {
    struct text ptx;
    uint32_t first_file; /* what is added to its numbers of source files */
};

struct variable {
    struct text name;
    enum space space;
    enum type type;
    const struct unit *unit;
    bool is_register, is_extern, is_managed, is_public;
    uint64_t bytes, alignment;
    uint32_t range;           /* the 9 of %r<9> */
    struct lexer initializer; /* at the end if there is none */
    uint64_t address;         /* set by whoever gives it memory */
};

struct routine {
    struct text name;
    const struct unit *unit;
    bool is_kernel, has_body, is_public;
    struct lexer results, parameters, body; /* each just inside its bracket, or at the end */
    uint64_t max_threads;                   /* of __launch_bounds__, or 0 */
};

struct source_file {
    uint64_t number;
    struct text path, name; /* with and without its folder */
    bool is_toolkit_header;
};

struct module {
    struct pool pool;
    const struct unit *last_unit;
    LIST(struct variable) variables;
    LIST(struct routine) routines;
    LIST(struct source_file) files;
    bool uses_heap;
};

/* Skips what it does not understand: that is missed only if a thread comes to need it. The module
 * points into ptx. */
void module_parse(struct module *module, struct text ptx);
/* Links another file in. */
void module_add(struct module *module, struct text ptx);
void module_free(struct module *module);

/* What the name means in that unit: its own, or else a public one. Any will do without a unit. */
struct variable *module_variable(const struct module *module, const struct unit *unit,
                                 struct text name);
const struct routine *module_routine(const struct module *module, const struct unit *unit,
                                     struct text name);
const struct source_file *module_file(const struct module *module, uint64_t number);

/* Writes a variable's initial value over zeroed memory, once all variables have addresses. */
bool module_initialize(const struct module *module, const struct variable *variable, char *memory);

/* Reads a declaration up to and including its first name. */
bool variable_parse(struct lexer *lexer, struct variable *variable);

#endif
