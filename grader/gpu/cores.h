/* Which CPU cores do what while calls are timed. */
#ifndef CUGRADE_CORES_H
#define CUGRADE_CORES_H

#include <sched.h>
#include <stdbool.h>

struct cores {
    cpu_set_t clock;  /* the grader, while it watches a timed call */
    cpu_set_t runner; /* the timed runner */
    cpu_set_t timing; /* both and their hyperthreads: makes inputs while the runner is stopped */
    cpu_set_t others; /* compilers and untimed runners */
    cpu_set_t all;    /* timing and others */
    bool crowded;     /* there are too few to set any aside, so compiling must take turns too */
};

/* Shares out this process's cores for the GPU `index` of `gpu_count`; 0 GPUs set none aside. */
void cores_plan(struct cores *cores, int index, int gpu_count);

/* Moves this thread, and what it starts from now on. */
void cores_move_to(const cpu_set_t *set);

#endif
