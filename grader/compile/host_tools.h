/* The compiler that nvcc calls for host code, and the other programs that a build starts.
 *
 * On a cluster they come from modules or conda, each under a prefix of its own, and the system has
 * older ones of the same names. A sandbox that did not show them would fall back on those without a
 * word, and a runner would load the system's libstdc++. */
#ifndef CUGRADE_HOST_TOOLS_H
#define CUGRADE_HOST_TOOLS_H

#include "base/list.h"

struct host_tools {
    char *identity;           /* the compiler's path, and its version as it states it */
    struct list paths;        /* the files and folders that a sandbox must show */
    struct list library_path; /* where their libraries and libstdc++ are, if not the system's */
    struct list environment;  /* what makes nvcc choose the same compiler in a sandbox */
};

/* `steps` is what `nvcc --dryrun` prints for a .cu file. Free it also after a failure. */
int host_tools_find(struct host_tools *tools, const char *steps, struct error *err);
void host_tools_free(struct host_tools *tools);

#endif
