/* Whatever carries out tasks for grading_run: this machine (local.h), Slurm (slurm/cluster.h), or a
 * test that makes its results up. Results come back through the inbox, and never by a call. */
#ifndef CUGRADE_EXECUTOR_H
#define CUGRADE_EXECUTOR_H

#include "course/assignment.h"
#include "dispatch/task.h"
#include "sandbox/sandbox.h"
#include "timing/testbed.h"

/* The stages of a grading, in their order. A survey only finds out what the testbed is. */
enum stage { STAGE_NONE, STAGE_SURVEY, STAGE_STAFF, STAGE_JUDGING, STAGE_TIMING };

/* It outlives the executor's state, and so does all that it points to. */
struct executor_settings {
    const struct course *course;
    const struct assignment *assignment;
    const char *results_path;
    const struct jail *jail;   /* NULL for no sandbox */
    const char *const *secret; /* what else the jail hides, up to a NULL; may be NULL */
    const char *backend;       /* auto, gpu or emulator */
    const char *slurm_options; /* may be NULL */
    int workers;               /* on each machine; 0 for as many as suit it */
    const char *command;       /* such as "regrade 16337001" */
    struct task_listener listener;
};

/* What an executor knows once it is open. */
struct executor_status {
    struct testbed testbed; /* its texts last until `close` */

    /* The stage whose tasks an interrupted run of the same command had left, and that `open` has
     * now finished. */
    enum stage resumed;

    bool asks_for_more; /* `run` calls the listener's has_room */
};

/* The case on which the staff solution serves as the control. */
struct control_case {
    const struct testcase *test; /* NULL if there is no control */
    double usual_ms;
    double tolerance; /* 0.1 allows 10% either way */
};

struct executor {
    /* Sets *state, which the other two are given, and fills *status. Both start zeroed. */
    int (*open)(void **state, const struct executor_settings *settings,
                struct executor_status *status, struct error *err);

    /* Tells the listener of each task, done or not. Fails only if it had to stop before that. */
    int (*run)(void *state, enum stage stage, const struct tasks *tasks,
               const struct control_case *control, struct error *err);

    /* Also called if `open` has failed. */
    void (*close)(void *state);
};

#endif
