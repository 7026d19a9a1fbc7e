/* Reads a signature such as `void gemv(const T a[m][n], const T x[n], T y[m], int m, int n)`. */
#ifndef CUGRADE_SIGNATURE_H
#define CUGRADE_SIGNATURE_H

#include "declared/declaration.h"

/* Fills the declaration's function and parameters, and adds a key for each scalar. */
int signature_read(struct declaration *declaration, const char *text, struct error *err);

/* How many bytes at the start of the text are a name in C. */
size_t signature_name_length(const char *text);

#endif
