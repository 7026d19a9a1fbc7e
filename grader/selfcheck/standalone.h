/* Any CUDA program, with no assignment around it, built for the emulator and its checks.
 *
 * Such a program has harness/alone.c in it. However it is started, it prints what the checks find
 * and then exits with a failure. */
#ifndef CUGRADE_STANDALONE_H
#define CUGRADE_STANDALONE_H

#include "compile/toolkit.h"
#include "course/course.h"

struct standalone {
    struct toolkit toolkit;
    struct list environment; /* under which nvcc and the linker build for the emulator */
};

#define SCOPED_STANDALONE SCOPED(standalone_close)

int standalone_open(struct standalone *tools, const struct course *course, struct error *err);
void standalone_close(struct standalone *tools);

/* Runs a command of a build, such as make or nvcc, on our terminal. Returns its exit status. */
int standalone_build(const struct standalone *tools, const struct list *argv, struct error *err);

struct standalone_run {
    const struct list *files; /* sources, or the one program that an earlier build left */
    const struct list *flags, *arguments; /* for nvcc, and for the program */
    bool profile, verbose;
};

/* Builds the program if need be, and runs it. Returns its exit status, or the compiler's. */
int standalone_run(const struct standalone *tools, const struct standalone_run *run,
                   struct error *err);

#endif
