/* Works out from the gradebook what there is to do. */
#ifndef CUGRADE_PLANNER_H
#define CUGRADE_PLANNER_H

#include "dispatch/task.h"
#include "gradebook/gradebook.h"

struct planner {
    struct gradebook gradebook;
    struct testbed testbed;      /* where the tasks will run */
    int rounds;                  /* that each ranked case gets at least */
    const struct list *regraded; /* NULL, or the students to judge anew: all if it is empty */
};

/* The attempts that could count and have no run of these cases on this testbed, or are regraded. */
int planner_judging(const struct planner *planner, struct tasks *tasks, struct error *err);

/* The runs whose place in a ranking could still change with more rounds. */
int planner_timing(const struct planner *planner, struct tasks *tasks, struct error *err);

/* One task, for the attempt that counts for the student. It is a mistake if that has no run. */
int planner_replay(const struct gradebook *gradebook, const char *student_id, struct tasks *tasks,
                   struct error *err);

#endif
