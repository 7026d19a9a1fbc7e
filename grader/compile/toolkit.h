/* The CUDA Toolkit on this machine, and how it is to compile for a backend. */
#ifndef CUGRADE_TOOLKIT_H
#define CUGRADE_TOOLKIT_H

#include "compile/host_tools.h"

enum backend { BACKEND_GPU, BACKEND_EMULATOR };

const char *backend_name(enum backend backend);

struct toolkit {
    char *nvcc;
    char *version;            /* such as "CUDA 13.0.88" */
    int major;                /* 13 */
    struct list folders;      /* what a sandbox must show for a build to work; files too */
    struct list library_path; /* where a runner finds the toolkit's and the driver's libraries */
    char *cupti_include;
    struct host_tools host;

    enum backend backend;
    struct list flags; /* for a student's file */
    char *target;      /* those of the flags that pick the architecture, separated by spaces */
};

/* Takes the nvcc that $CUGRADE_NVCC names, or else looks on PATH and then in /usr/local/cuda.
 * Free it also after a failure. */
int toolkit_find(struct toolkit *toolkit, struct error *err);

/* Sets backend and flags. `capability` is the card's, such as 90; the emulator needs none. */
int toolkit_aim(struct toolkit *toolkit, enum backend backend, int capability, struct error *err);

/* Adds the LD_LIBRARY_PATH that programs built with this toolkit need. */
void toolkit_environment(const struct toolkit *toolkit, struct list *environment);

/* The path of another of the toolkit's programs, or NULL. */
char *toolkit_tool(const struct toolkit *toolkit, const char *name);

void toolkit_free(struct toolkit *toolkit);

#endif
