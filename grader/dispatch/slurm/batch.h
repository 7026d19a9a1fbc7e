/* What the login node and the jobs tell each other, through files in RESULTS/slurm/:
 *
 *     batch              the tasks that are under way, and all that a job must know about them
 *     nodes              what kind of machine the jobs get
 *     NAME/N.done        a note that task N of the batch NAME has its result in the inbox
 *     NAME/N.trouble     a note that a job had to leave it undone
 *     logs/              what the jobs print
 *
 * Each file is replaced whole, and none of it needs a lock. */
#ifndef CUGRADE_BATCH_H
#define CUGRADE_BATCH_H

#include "dispatch/task.h"

enum stage { STAGE_NONE, STAGE_SURVEY, STAGE_STAFF, STAGE_JUDGING, STAGE_TIMING };

/* As a run records them. */
struct nodes {
    char *request; /* what Slurm was asked for, and so what this is the answer to */
    char *gpu, *toolkit, *flags;
};

struct batch {
    char *name;   /* of its job array */
    char *errand; /* such as "regrade 16337001" */
    enum stage stage;
    char *cases_version;
    struct nodes nodes; /* a survey has only the request */

    char *backend;
    bool sandbox;
    struct list secret;
    int jobs;
    char *control_problem, *control_case; /* "" if there is no control */
    double usual_ms, drift;

    size_t orders_per_task; /* task 0 has the first of them, and so on */
    struct tasks tasks;
};

struct note {
    char *node, *words;
    bool node_is_unfit; /* the trouble was not with this task alone */
};

#define SCOPED_BATCH SCOPED(batch_free)
#define SCOPED_NODES SCOPED(nodes_free)
#define SCOPED_NOTE SCOPED(note_free)

/* RESULTS/slurm/name. Free it. */
char *batch_path(const char *results_path, const char *name);

/* What is loaded starts zeroed, and must be freed also after a failure. */
int batch_save(struct batch *batch, const char *results_path, struct error *err);
int batch_load(struct batch *batch, const char *results_path, struct error *err);
void batch_free(struct batch *batch);

/* Removes the batch and all notes. */
void batch_remove(const char *results_path);

int nodes_save(struct nodes *nodes, const char *results_path, struct error *err);
int nodes_load(struct nodes *nodes, const char *results_path, struct error *err);
void nodes_forget(const char *results_path);
void nodes_free(struct nodes *nodes);

/* Free it. */
char *note_path(const struct batch *batch, const char *results_path, size_t task, bool done);
int note_save(struct note *note, const char *path, struct error *err);
int note_load(struct note *note, const char *path, struct error *err);
void note_free(struct note *note);

#endif
