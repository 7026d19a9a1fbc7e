/* The keys of a declared problem's cases, besides its scalars: [keys], and the names in sizes. */
#ifndef CUGRADE_KEYS_H
#define CUGRADE_KEYS_H

#include "declared/declaration.h"

/* Completes the keys of a declaration whose signature and types are read. `defaults` may be NULL.
 */
int keys_read(struct declaration *declaration, const struct section *defaults, struct error *err);

/* Whether every case has a key of that name, such as `weight`, whatever its problem. */
bool keys_is_common(const char *name);

#endif
