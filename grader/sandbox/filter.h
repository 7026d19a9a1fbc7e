/* Inside the sandbox module: the seccomp programs. */
#ifndef CUGRADE_FILTER_H
#define CUGRADE_FILTER_H

#include <stdbool.h>

#include "base/buffer.h"

/* Appends the program in the form that bwrap loads. Forbidden calls fail with an errno. */
int filter_compile(bool threads_only, struct buffer *program, struct error *err);

#endif
