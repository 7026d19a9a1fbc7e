/* The limits that jobs inherit from the user's shell, as `ulimit` shows them. Login nodes set them,
 * and the canary is too small to notice one that stops a student's program. */
#ifndef CUGRADE_ULIMIT_H
#define CUGRADE_ULIMIT_H

#include "sandbox/sandbox.h"

/* For a new process: lifts the soft limits, and makes the stack Linux's usual 8 MiB. */
void ulimit_reset(void);

/* Fails, and names them, if hard limits would stop the job before its own limits do. */
int ulimit_check(const struct job *job, struct error *err);

#endif
