/* Inside the sandbox module: what /proc and the disk say about a running job.
 *
 * Limits are watched and not set as rlimits: the CUDA driver reserves more address space than any
 * useful RLIMIT_AS, RLIMIT_NPROC does not bind root, and cgroups need privileges that TAs lack. */
#ifndef CUGRADE_WATCH_H
#define CUGRADE_WATCH_H

#include "sandbox/sandbox.h"

/* The limit that the process and its descendants are past, or ENDING_NONE. */
enum ending watch_limits(pid_t pid, const struct job *job);

/* How many processes the kernel has killed for lack of memory, on the machine or in any cgroup. */
size_t watch_oom_kills(void);

/* Whether every thread of the process is stopped or gone. */
bool watch_is_still(pid_t pid);

#endif
