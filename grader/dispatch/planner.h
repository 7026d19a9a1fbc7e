/* Works out from the database what there is to do. Failures stick to the store. */
#ifndef CUGRADE_PLANNER_H
#define CUGRADE_PLANNER_H

#include "course/assignment.h"
#include "dispatch/task.h"
#include "store/store.h"
#include "timing/testbed.h"

struct planner {
    struct store *store;
    const struct assignment *assignment;
    struct testbed testbed;      /* where the tasks will run */
    int rounds;                  /* that each ranked case gets at least */
    const struct list *regraded; /* NULL, or the students to judge anew: all if it is empty */
};

/* The submissions that have no run of these cases on this kind of machine, or are regraded. */
void planner_judging(const struct planner *planner, struct tasks *tasks);

/* The runs whose place in a ranking could still change with more rounds. */
void planner_timing(const struct planner *planner, struct tasks *tasks);

#endif
