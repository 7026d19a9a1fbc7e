/* Says what this machine can do, and how to mend what it cannot. Where it can, a check does the
 * thing itself, by the code that grading uses. */
#ifndef CUGRADE_DOCTOR_H
#define CUGRADE_DOCTOR_H

#include "base/scratch.h"
#include "judge/slot.h"

/* Prints a line for each check, and a conclusion. Returns whether nothing essential is amiss. */
bool doctor_examine(const struct course *course);

/* The rest is for the checks. */

/* What the checks have set up and found so far. */
struct checks {
    const struct course *course;
    struct scratch scratch;
    struct machine machine;
    struct gpu_slot slot; /* its gpu is NULL unless that has run the canary */
    bool compiles;
    struct buffer host_version; /* as doctor_try_host_compiler gave it outside the sandbox */
    size_t faults;
};

enum health {
    HEALTH_OK,
    HEALTH_LACKING, /* something can be done without it */
    HEALTH_BROKEN,
};

/* `remedy` may be NULL. Both texts may have several lines. */
void doctor_report(struct checks *checks, const char *subject, enum health health,
                   const char *finding, const char *remedy);

/* Builds and runs a C++ program, which prints its compiler's version. `jail` may be NULL. */
int doctor_try_host_compiler(struct checks *checks, const struct jail *jail, struct buffer *version,
                             struct error *err);

/* Runs the canary in the scratch folder on the slot's GPU. `jail` may be NULL. */
int doctor_run_canary(struct checks *checks, const struct jail *jail, struct error *err);

/* nvcc, the host compiler, the GPU and NVIDIA's tools. */
void doctor_check_cuda(struct checks *checks);

/* What only staff need: SQLite, the sandbox, and access to the hidden cases. */
void doctor_check_grading(struct checks *checks);

#endif
