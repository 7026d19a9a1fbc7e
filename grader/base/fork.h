/* Processes that go on in our own code. sandbox/ starts those that run other programs. */
#ifndef CUGRADE_FORK_H
#define CUGRADE_FORK_H

#include <sys/types.h>

/* As fork, but the child does not outlive its parent. It must end with _exit, since the parent's
 * database and folders are the parent's to close. */
pid_t fork_bound(void);

/* Waits for the child's end, sets *pid to 0, and returns the status as waitpid gives it. */
int fork_wait(pid_t *pid);

/* Ends it, unless *pid is 0. */
void fork_kill(pid_t *pid);

#endif
