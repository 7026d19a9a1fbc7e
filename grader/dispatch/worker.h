/* Inside the crew: a forked process that carries out one task and posts the result. */
#ifndef CUGRADE_WORKER_H
#define CUGRADE_WORKER_H

#include "dispatch/workshop.h"

struct worker {
    size_t task, gpu;      /* the crew's to set */
    pid_t pid;             /* 0 while there is no process */
    int pipe_fd;           /* becomes readable when it is about to end */
    struct buffer message; /* what came of it, in a few words, or the trouble */
};

int worker_start(struct worker *worker, struct workshop *workshop, const struct task *task,
                 struct error *err);

/* Waits for its end. Returns whether it has posted a result. */
bool worker_finish(struct worker *worker);

/* Kills it if it is there, and frees the message. */
void worker_dismiss(struct worker *worker);

#endif
