/* What one job of an array does on its node: it runs a worker pool on its share of the batch. */
#ifndef CUGRADE_NODE_H
#define CUGRADE_NODE_H

#include "course/assignment.h"

/* Passes over the tasks that are done, so a job may be run any number of times. It does nothing
 * unless the batch of that name is still under way. */
int node_run(const struct course *course, const struct assignment *assignment,
             const char *results_path, const char *batch_name, size_t number, struct error *err);

#endif
