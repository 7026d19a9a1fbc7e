/* A machine made ready to judge one assignment: toolkit, harness, GPUs and cores. */
#ifndef CUGRADE_STATION_H
#define CUGRADE_STATION_H

#include "compile/compiler.h"
#include "gpu/cores.h"
#include "gpu/gpu.h"

/* Where hidden cases get their data. Public cases need no secret. */
struct seeds {
    uint64_t (*derive)(const void *secret, const char *label);
    const void *secret;
};

/* Where cases differ by student, the staff solution is written for this id. */
#define STAFF_ID "staff"

/* A station points into itself, so it must stay where it was opened. */
struct station {
    const struct course *course;
    const struct assignment *assignment;
    struct toolkit toolkit;
    struct compiler compiler;
    struct gpus gpus; /* none for the emulator */

    /* From station_choose. */
    const struct gpu *gpu;
    struct cores cores;
    struct list environment; /* of a runner */

    /* The same with one hardware queue for all streams, which halves the time that CUDA takes to
     * start. A solution with streams of its own is not timed in it. */
    struct list light_environment;

    /* The caller's to set. */
    struct seeds seeds;
    const char *oracles; /* the folder where the oracles' answers are kept */
    const char *student; /* the id of whoever is judged; cases that differ by student need it */
};

#define SCOPED_STATION SCOPED(station_close)

/* Finds the toolkit and settles on a backend, which `wanted` names: auto (or NULL), gpu or
 * emulator. If auto comes to the emulator, it says why on standard output. */
int station_open(struct station *station, const struct course *course,
                 const struct assignment *assignment, const char *wanted, struct error *err);

/* Builds the harness, and from now on runs students' code in the jail, unless that is NULL. */
int station_prepare(struct station *station, const struct jail *jail, struct error *err);

/* Picks the GPU, and with it the cores, that this process will use. The first is the default. */
void station_choose(struct station *station, size_t index);

/* Fails unless a program that is known to be right runs on the chosen GPU. */
int station_check_gpu(const struct station *station, struct error *err);

/* The GPU's model, or "emulator". */
const char *station_device(const struct station *station);

/* A job for a program that uses the chosen GPU, within the assignment's limits. */
struct job station_job(const struct station *station, const char *folder, const struct list *argv,
                       const struct list *readable);

void station_close(struct station *station);

#endif
