/* The canary: a solution that is known to be right, harness/canary.cu, to a problem of its own.
 *
 * It is built and run by the very code that builds and runs a student's work, in the same call
 * style, backend, sandbox and limits. A step that failed is held against a student only if it fails
 * once more after the canary has passed. A fault of the machine that lasts through both tries also
 * lasts through the canary's, however short or long it is.
 *
 * These fail only for the machine's fault, and say what the canary met with. */
#ifndef CUGRADE_CANARY_H
#define CUGRADE_CANARY_H

#include "judge/slot.h"

/* The path of its source, which may also stand for an upload. Free it. */
char *canary_source(const struct course *course);

/* Compiles and links it afresh. */
int canary_build(const struct machine *machine, struct error *err);

/* Builds it for canary_run and keeps it with the harness, unless it is there. */
int canary_prepare(const struct machine *machine, struct error *err);

/* Starts it, calls it and checks its output. A whole program reads and writes as much as in the
 * case `like`, which may be NULL. On a GPU, the caller holds a turn and has stopped its runners. */
int canary_run(const struct machine *machine, const struct gpu_slot *slot,
               const struct testcase *like, struct error *err);

#endif
