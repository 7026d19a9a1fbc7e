/* What to ask Slurm for: the section [slurm]. The handout has this too, so it needs only libc. */
#ifndef CUGRADE_REQUEST_H
#define CUGRADE_REQUEST_H

#include "course/assignment.h"

struct slurm_request {
    struct list options; /* that both sbatch and srun understand */
    int64_t submissions_per_job, jobs_at_once;
};

#define SCOPED_SLURM_REQUEST SCOPED(slurm_request_free)

/* `backend` may be NULL; the emulator is given no GPU. `more` is NULL or further options between
 * spaces, which override the section's. */
int slurm_request_read(struct slurm_request *request, const struct assignment *assignment,
                       const char *backend, const char *more, struct error *err);
void slurm_request_free(struct slurm_request *request);

/* Fails, with the remedy, unless that command of Slurm's is on PATH. */
int slurm_require(const char *command, struct error *err);

#endif
