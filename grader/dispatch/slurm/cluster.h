/* The executor that runs tasks through Slurm, from a login node that needs neither GPU nor toolkit.
 *
 * The tasks are written down as a batch, and each job of an array runs a worker pool on its share
 * of them. Results come back through the inbox as they do from a pool on this machine. Every task
 * has its run's token from the start, so one that is carried out twice counts once.
 *
 * The batch and its jobs outlive this process. Opening the executor waits for the jobs of an
 * interrupted grading, and the first time it sends a job to find out what testbed the nodes are. */
#ifndef CUGRADE_CLUSTER_H
#define CUGRADE_CLUSTER_H

#include "dispatch/executor.h"

extern const struct executor SLURM_EXECUTOR;

#endif
