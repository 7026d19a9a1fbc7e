/* Inside the cluster: sees one batch through. */
#ifndef CUGRADE_FOLLOW_H
#define CUGRADE_FOLLOW_H

#include "dispatch/slurm/cluster.h"

/* Submits the tasks that have tasks left whenever Slurm has none of the batch's, until all are
 * done or that has stopped helping, and then removes the batch. Returns how many tasks are left
 * undone, with the cause of one in *err. With -1, as after Ctrl-C, jobs and batch are left be. */
int follow_batch(const struct cluster *cluster, const struct batch *batch, struct error *err);

#endif
