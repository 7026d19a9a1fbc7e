/* Carries out tasks through Slurm, from a login node that needs neither GPU nor toolkit.
 *
 * Orders are written down as a batch, and each task of a job array runs a crew on its share of
 * them. Results come back through the inbox as they do from a crew on this machine. Every task
 * has its run's token from the start, so one that is carried out twice counts once. The batch
 * outlives this process: the next one finds it, and follows the same jobs. */
#ifndef CUGRADE_CLUSTER_H
#define CUGRADE_CLUSTER_H

#include "dispatch/crew.h"
#include "dispatch/grading.h"
#include "dispatch/slurm/batch.h"
#include "dispatch/slurm/request.h"

struct cluster {
    const struct grading *grading;
    const struct workshop *workshop;
    crew_listener *listener;
    void *context;
    struct slurm_request request;
    struct nodes nodes;
    char *errand;
    enum stage picked_up; /* of a batch that the same command had left, and that is now done */
};

/* Sees through the batch that an earlier run left, if any. Then fills *workshop with as much as the
 * planner needs to know about the nodes, for which the first run sends a job to look at one. */
int cluster_open(struct cluster *cluster, const struct grading *grading, struct workshop *workshop,
                 crew_listener *listener, void *context, struct error *err);

/* Like crew_run, with the workshop's control, except that the jobs go on after Ctrl-C. */
int cluster_run(struct cluster *cluster, enum stage stage, const struct tasks *tasks,
                struct error *err);

void cluster_close(struct cluster *cluster);

/* Fails if a batch is under way, whose tasks a crew on this machine would carry out again. */
int cluster_check_idle(const char *results_path, struct error *err);

#endif
