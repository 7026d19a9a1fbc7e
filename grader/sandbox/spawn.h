/* Inside the sandbox module: the fork and the exec. */
#ifndef CUGRADE_SPAWN_H
#define CUGRADE_SPAWN_H

#include "sandbox/sandbox.h"

/* Starts the job in a session of its own, to die when we do, and returns its pid or -1. On
 * status_fd bwrap writes its JSON reports; without a jail, anything there is a failed exec. */
pid_t spawn(const struct job *job, int output_fd, int status_fd, struct error *err);

#endif
