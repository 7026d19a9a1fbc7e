/* Runs a user's own program as a shell would: on our terminal, in our folder, and with no limit. */
#ifndef CUGRADE_FOREGROUND_H
#define CUGRADE_FOREGROUND_H

#include "sandbox/sandbox.h"

/* Of the job, only argv and environment count, and the outcome has no output. Ctrl-C ends the
 * program and not its caller, who can then clean up. Returns -1 if it could not be started. */
int foreground_run(const struct job *job, struct outcome *outcome, struct error *err);

/* The outcome as a shell's $? would give it. */
int foreground_status(const struct outcome *outcome);

#endif
