/* The parts of the CUDA Toolkit that an install from conda or from packages may lack. A line that
 * includes one builds on the student's machine, and the canary has no such line. */
#ifndef CUGRADE_LIBRARIES_H
#define CUGRADE_LIBRARIES_H

#include "compile/compiler.h"

/* Adds the names of the packages that this toolkit lacks. Unless `log` is NULL, only those count
 * whose header or library that output of a build could not find. */
int libraries_find_missing(const struct compiler *compiler, const char *log, struct list *packages,
                           struct error *err);

/* Whether a flag links CUDA's runtime, its driver, cuDNN, CUPTI or one of those libraries. */
bool libraries_is_cudas(const char *flag);

#endif
