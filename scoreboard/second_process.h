/* A second process that shares the work on a large class, with a connection to the database of its
 * own and a copy of the snapshot. It is no thread because filling a page and writing it borrow the
 * time zone and the umask, which belong to the whole process. */
#ifndef CUGRADE_SECOND_PROCESS_H
#define CUGRADE_SECOND_PROCESS_H

#include <stdatomic.h>
#include <sys/types.h>

#include "store/results.h"

/* Start with {0}. Until it is started, or if it could not be, the caller gets every item. */
struct second_process {
    pid_t pid;
    struct shared_work {
        atomic_size_t next_item;
        struct error failure;
    } * shared, alone;
};

typedef int (*second_process_work)(struct results *results, struct second_process *process,
                                   const void *context, struct error *err);

#define SCOPED_SECOND_PROCESS SCOPED(second_process_stop)

/* No query may be open. The process dies with its parent. */
void second_process_start(struct second_process *process, struct results *results,
                          second_process_work work, const void *context);

/* Hands out 0, 1, 2 and so on, each to only one of the two processes. */
size_t second_process_next_item(struct second_process *process);

/* Waits for the work to end, and returns its failure. */
int second_process_finish(struct second_process *process, struct error *err);
void second_process_stop(struct second_process *process);

#endif
