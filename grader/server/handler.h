/* A request that is handled in a process of its own, so that it may wait for the database or take
 * a second while the server goes on. The reply comes back through a pipe. */
#ifndef CUGRADE_SERVER_HANDLER_H
#define CUGRADE_SERVER_HANDLER_H

#include <sys/types.h>

#include "server/request.h"

struct handler {
    pid_t pid; /* 0 while there is none */
    int pipe_fd;
    struct buffer received;
};

/* Forks a process that ends with this one, and has only `keep` and the standard descriptors. Those
 * are moved to 3 and on, and negative ones are passed over. Returns as fork does. */
pid_t fork_bare(int *keep, size_t count);

int handler_start(struct handler *child, struct request *request);

/* Call it when the pipe is readable. Returns true once the request has its reply. */
bool handler_read(struct handler *child, struct request *request);

#endif
