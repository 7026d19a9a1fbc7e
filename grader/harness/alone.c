/* The harness of a program that no grader calls: one from `cugrade run`, `cugrade make` or
 * `cugrade nvcc`. It prints what the emulator reports, and then does not let the program succeed.
 */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "emulator/emulator.h"

static unsigned mistakes;

/* Faults come from a signal handler too, so this keeps clear of stdio's locks. */
static void report(enum emulator_event event, const char *text)
{
    static const char *const LABELS[] = {"warning", "fault", "needs a GPU"};
    mistakes++;
    dprintf(STDERR_FILENO, "cugrade: %s: %s\n", LABELS[event], text);
}

static void conclude(int status, void *unused)
{
    (void)unused;
    if (!mistakes)
        return;
    fflush(NULL);
    dprintf(STDERR_FILENO, "cugrade: the checks found %u mistake%s\n", mistakes,
            mistakes == 1 ? "" : "s");
    if (status == 0)
        _exit(EXIT_FAILURE);
}

/* Ahead of the program's own constructors, so that it concludes after their destructors. */
__attribute__((constructor(101))) static void observe(void)
{
    emulator_observe(&(struct emulator_observer){.report = report});
    on_exit(conclude, NULL);
}
