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

static void found(const struct emulator_finding *finding)
{
    mistakes += !finding->is_hint;
    dprintf(STDERR_FILENO, "cugrade: %s: %s\n", finding->is_hint ? "note" : finding->rule,
            finding->text);
    if (*finding->cure)
        dprintf(STDERR_FILENO, "    Cure: %s\n", finding->cure);
}

static void conclude(int status, void *unused)
{
    (void)unused;
    emulator_finish();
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
    emulator_observe(&(struct emulator_observer){.report = report, .found = found});
    if (!getenv("CUGRADE_LISTEN"))
        emulator_listen("checks");
    on_exit(conclude, NULL);
}
