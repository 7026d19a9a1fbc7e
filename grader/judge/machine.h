/* A computer made ready to judge one assignment: its toolkit, its GPUs and the harness.
 *
 * machine_open and machine_prepare make it. From then on it is only read, so workers share it. */
#ifndef CUGRADE_MACHINE_H
#define CUGRADE_MACHINE_H

#include "compile/compiler.h"
#include "gpu/gpu.h"
#include "timing/testbed.h"

struct machine {
    const struct course *course;
    const struct assignment *assignment;
    const struct call_style *style;
    const struct jail *jail; /* NULL for no sandbox */
    struct toolkit toolkit;
    struct gpus gpus; /* none for the emulator */
    char *flags;      /* a solution's, as a run records them */
    char *harness;    /* as in struct compiler; NULL until machine_prepare */

    /* Likewise, and only with GPUs: the same computer with the emulator, for its checks. */
    struct machine *emulated;
};

#define SCOPED_MACHINE SCOPED(machine_close)

/* Finds the toolkit and settles on a backend, which `wanted` names: auto (or NULL), gpu or
 * emulator. If auto comes to the emulator, it says why on standard output. */
int machine_open(struct machine *machine, const struct course *course,
                 const struct assignment *assignment, const char *wanted, const struct jail *jail,
                 struct error *err);

/* Tries the assignment's flags and headers, and builds the harness. That is slow the first time, so
 * it waits until there is work. */
int machine_prepare(struct machine *machine, struct error *err);

void machine_close(struct machine *machine);

/* Both borrow from the machine. */
struct compiler machine_compiler(const struct machine *machine);
struct testbed machine_testbed(const struct machine *machine);

#endif
