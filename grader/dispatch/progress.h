/* A line for each task as it ends, with an estimate of the time that is left. */
#ifndef CUGRADE_PROGRESS_H
#define CUGRADE_PROGRESS_H

#include "dispatch/task.h"

struct progress {
    size_t total, done, at_once;
    double start_ms;
};

void progress_start(struct progress *progress, size_t total, size_t at_once);
void progress_done(struct progress *progress, const struct task *task, const char *summary);
void progress_trouble(struct progress *progress, const struct task *task, const char *trouble,
                      bool tries_again);

#endif
