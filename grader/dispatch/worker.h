/* Inside the pool: a forked process that carries out one task and writes its result to the inbox.
 */
#ifndef CUGRADE_WORKER_H
#define CUGRADE_WORKER_H

#include "dispatch/submission.h"

/* Of all of a worker's tasks so far, in memory that it shares with the pool. */
struct worker_tally {
    struct long_calls long_calls;
    size_t unbuilt; /* submissions that had no case to run */
};

struct worker {
    size_t task, slot;     /* indices, which the pool sets */
    pid_t pid;             /* 0 while there is no process */
    int pipe_fd;           /* becomes readable when it is about to end */
    struct buffer message; /* a summary of the result, or the trouble */
    struct worker_tally *tally;
};

enum worker_ending {
    WORKER_DONE,       /* the result is in the inbox */
    WORKER_TROUBLE,    /* the machine failed */
    WORKER_BAD_UPLOAD, /* see SUBMISSION_UNREADABLE */
};

int worker_start(struct worker *worker, const struct worker_env *env, const struct gpu_slot *slot,
                 const struct control_plan *control, const struct task *task, struct error *err);

/* Waits for its end. */
enum worker_ending worker_finish(struct worker *worker);

/* Kills it if it is there, and frees the message. */
void worker_kill(struct worker *worker);

#endif
