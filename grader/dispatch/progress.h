/* A line for each task as it ends, with an estimate of the time that is left. */
#ifndef CUGRADE_PROGRESS_H
#define CUGRADE_PROGRESS_H

#include "dispatch/task.h"
#include "judge/judge.h"

struct progress {
    size_t total, done, at_once;
    double start_ms;

    /* Whoever knows of them keeps these up to date: the tasks that ended with no case to run; the
     * long calls of all tasks so far, for each GPU; and whether further rounds are to follow. */
    size_t unbuilt;
    struct long_calls long_calls;
    bool expects_further_rounds;
};

void progress_start(struct progress *progress, size_t total, size_t at_once);
void progress_done(struct progress *progress, const struct task *task, const char *summary);
void progress_trouble(struct progress *progress, const struct task *task, const char *trouble,
                      bool tries_again);

/* The estimate, once a task is done. */
double progress_left_ms(const struct progress *progress, double elapsed_ms);

#endif
