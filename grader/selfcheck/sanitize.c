#include "selfcheck/sanitize.h"

#include <stdio.h>

#include "selfcheck/tool_run.h"

int sanitize_run(const struct checkup *checkup, struct error *err)
{
    static const char *const checks[] = {"memcheck", "racecheck"};
    SCOPED_FREE char *path = toolkit_tool(&checkup->machine.toolkit, "compute-sanitizer");
    if (!path || !checkup->slot.gpu) {
        printf("\nSkipped: cannot run compute-sanitizer: %s.\n",
               checkup->slot.gpu ? "it is not installed" : "it needs a GPU");
        return 0;
    }
    bool clean = true;
    for (size_t i = 0; i < checkup->binaries.runner_count; i++)
        for (size_t j = 0; checkup->binaries.runners[i] && j < COUNT(checks); j++) {
            const struct exercise *exercise = &checkup->machine.assignment->exercises[i];
            SCOPED_LIST struct list tool = {0};
            list_add(&tool, path, "--tool", checks[j], "--error-exitcode", "9", "--print-limit",
                     "3", "--show-backtrace", "device");
            SCOPED_TOOL_RUN struct tool_run run = {0};
            if (tool_run_cases(&run, checkup, exercise, &tool, NULL, err))
                return -1;
            printf("compute-sanitizer's %s on %s: %s\n", checks[j], exercise->name,
                   run.clean ? "clean" : "not clean");
            checkup_print(checkup, run.clean ? "" : buffer_text(&run.said));
            clean &= run.clean;
        }
    return !clean;
}
