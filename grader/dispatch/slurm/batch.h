/* What the login node tells Slurm's jobs, through files in RESULTS/slurm/:
 *
 *     batch    the tasks that are under way, and all that a job must know about them
 *     nodes    what kind of machine the jobs get, as a survey found it
 *     NAME/    what the jobs of the batch NAME answer: see notes.h
 *     logs/    what the jobs print
 *
 * A task is always cugrade's, as in dispatch/task.h. The elements of a Slurm job array are called
 * jobs here, and each has a share of the tasks. Files are replaced whole, and need no lock. */
#ifndef CUGRADE_BATCH_H
#define CUGRADE_BATCH_H

#include "dispatch/executor.h"

struct nodes {
    const char *request;    /* what Slurm was asked for */
    struct testbed testbed; /* what that gives; in a survey's batch its texts are empty */
    struct list texts;      /* owns the above once loaded */
};

struct batch {
    const char *name;    /* of its job array */
    const char *command; /* as in struct executor_settings */
    enum stage stage;
    const char *cases_version;
    struct nodes nodes;

    const char *backend;
    bool sandbox;
    struct list secret;
    int workers;
    const char *control_problem, *control_case; /* "" if there is no control */
    double usual_ms, tolerance;

    size_t tasks_per_job; /* job 0 has the first of them, and so on */
    struct tasks tasks;
    struct list texts; /* owns the texts above once loaded */
};

#define SCOPED_BATCH SCOPED(batch_free)
#define SCOPED_NODES SCOPED(nodes_free)

/* What batch_load returns, with *err filled, for a file that is damaged or that another version of
 * cugrade wrote. It returns -1 if the file cannot be read at all. */
enum { BATCH_FOREIGN = 1 };

/* RESULTS/slurm/name. Free it. */
char *batch_path(const char *results_path, const char *name);

bool batch_exists(const char *results_path);
int batch_save(const struct batch *batch, const char *results_path, struct error *err);

/* What is loaded starts zeroed, and must be freed also after a failure. */
int batch_load(struct batch *batch, const char *results_path, struct error *err);
void batch_free(struct batch *batch);

/* Removes the batch and all notes. */
void batch_remove(const char *results_path);

/* Fails if a batch is under way, whose tasks a grading on this machine would carry out again. */
int batch_check_none(const char *results_path, struct error *err);

int nodes_save(const struct nodes *nodes, const char *results_path, struct error *err);
int nodes_load(struct nodes *nodes, const char *results_path, struct error *err);
void nodes_forget(const char *results_path);
void nodes_free(struct nodes *nodes);

#endif
