/* Brings the runs in a results folder up to date with its submissions. */
#ifndef CUGRADE_GRADING_H
#define CUGRADE_GRADING_H

#include "dispatch/executor.h"
#include "dispatch/time_spent.h"
#include "gradebook/gradebook.h"

struct grading {
    const struct course *course;
    const struct assignment *assignment;
    struct results *results;
    const struct executor *executor;
    const struct jail *jail;     /* NULL for no sandbox */
    const char *const *secret;   /* what else the jail hides, up to a NULL; may be NULL */
    const char *backend;         /* NULL for auto */
    const char *slurm_options;   /* for sbatch, after those of the assignment; may be NULL */
    int workers;                 /* on each machine; 0 for as many as suit it */
    int rounds;                  /* 0 to check timed cases without timing them */
    double drift;                /* how far the control may stray: 0.1 is 10% */
    const struct list *regraded; /* as in struct planner */
    struct time_spent *spent;    /* to be filled, or NULL */
};

struct gradebook grading_gradebook(const struct grading *grading);

/* All but the listener. */
struct executor_settings grading_settings(const struct grading *grading, const char *command);

/* Judges the staff solution and then what is new, and times further where ranks are close. Fails if
 * the machine left anything undone; what was finished is stored and scored all the same. */
int grading_run(const struct grading *grading, struct error *err);

#endif
