/* The C that is compiled with a declared problem's oracle.c. */
#ifndef CUGRADE_ORACLE_SOURCES_H
#define CUGRADE_ORACLE_SOURCES_H

#include "declared/declaration.h"

/* Writes these into the folder, and adds the names of the .c files to the list:
 *
 *     declared.h   the parameters that the macros of kit/declared.h put in scope
 *     figures.c    the declaration's expressions
 *     type-N.c     oracle.c, which must be on the include path, for each type
 */
int oracle_sources_write(const struct declaration *declaration, const char *folder,
                         struct list *files, struct error *err);

/* What figures.c defines. The first returns false if the keys miss the declaration's `require`;
 * otherwise it fills in the computed keys and *figures. The second, for each type, gives how many
 * of an output's elements count, from the oracle's outputs. */
typedef bool declared_figures_function(union declared_value *keys,
                                       struct declared_figures *figures);
typedef int64_t declared_counted_function(const struct declared_call *call, int output);

#endif
