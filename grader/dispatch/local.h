/* The executor that runs tasks on this machine, in a pool of workers. */
#ifndef CUGRADE_LOCAL_H
#define CUGRADE_LOCAL_H

#include "dispatch/executor.h"

extern const struct executor LOCAL_EXECUTOR;

#endif
