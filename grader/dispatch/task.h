/* One piece of work for a worker: judge a submission, or time it further. */
#ifndef CUGRADE_TASK_H
#define CUGRADE_TASK_H

#include <stdint.h>

#include "base/list.h"

struct task {
    char *token;           /* of the run that it makes or adds to */
    int64_t submission_id; /* 0 for the staff solution */
    char *student_id;      /* NULL for the staff solution */
    char *label;           /* who it is, for the progress line */
    char *file_name, *sha256;
    bool proposed; /* the run is to count only once a TA accepts it */

    /* Only public cases. Further rounds then time those that are timed, on secret data. */
    bool is_practice;

    int first_round, rounds;
    struct list cases; /* PROBLEM/NAME; empty for all */
};

struct tasks {
    struct task *items;
    size_t count;
};

#define SCOPED_TASKS SCOPED(tasks_free)

/* Hears of each task as it ends. If it is `done`, its result is in the inbox and `message` sums
 * that up; otherwise `message` names the machine's fault. Returning -1 stops the work. */
struct task_listener {
    int (*task_ended)(void *context, const struct task *task, bool done, const char *message,
                      struct error *err);
    void *context;

    /* May be NULL. An executor that has room for a task, and none left, may call this. It may add
     * to the tasks that are being run. */
    int (*has_room)(void *context, struct error *err);
};

/* Adds a task for the run with that token, or for a new run if it is NULL. */
struct task *tasks_add(struct tasks *tasks, const char *token, const char *label,
                       const char *file_name, const char *sha256);
void tasks_remove(struct tasks *tasks, size_t index);
void tasks_free(struct tasks *tasks);

#endif
