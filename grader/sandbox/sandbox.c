#include "sandbox/sandbox.h"

#include <string.h>

#include "base/clock.h"
#include "base/text.h"

int sandbox_run(const struct job *job, struct outcome *outcome, struct error *err)
{
    struct child child;
    *outcome = (struct outcome){0};
    if (child_start(&child, job, err))
        return -1;
    while (child_poll(&child, 100) &&
           (!job->wall_ms || clock_ms() - child.started_ms < job->wall_ms)) {
    }
    int status = child_finish(&child, ENDING_TIME_LIMIT, err);
    *outcome = child.outcome;
    return status;
}

int sandbox_run_tool(const struct job *job, struct buffer *output, struct error *err)
{
    SCOPED_OUTCOME struct outcome outcome = {0};
    if (sandbox_run(job, &outcome, err))
        return -1;
    if (output)
        buffer_add(output, outcome.output.data, outcome.output.length);
    if (outcome_succeeded(&outcome))
        return 0;
    while (text_ends(buffer_text(&outcome.output), "\n"))
        outcome.output.data[--outcome.output.length] = '\0';
    SCOPED_FREE char *how = outcome_describe(&outcome, job);
    SCOPED_FREE char *said = text_from_bytes(outcome.output.data, outcome.output.length);
    return error_set(err, "%s %s%s%s", job->argv[0], how, *said ? ":\n" : "", said);
}

bool outcome_succeeded(const struct outcome *outcome)
{
    return outcome->ending == ENDING_EXITED && outcome->code == 0;
}

char *outcome_describe(const struct outcome *outcome, const struct job *job)
{
    switch (outcome->ending) {
    case ENDING_SIGNALLED:
        return xasprintf("was ended by signal %d (%s)", outcome->code, strsignal(outcome->code));
    case ENDING_TIME_LIMIT:
        return xasprintf("took more than %g s", job->wall_ms / 1000);
    case ENDING_MEMORY_LIMIT:
        return xasprintf("used more than %zu MiB of memory", job->memory_bytes >> 20);
    case ENDING_DISK_LIMIT:
        return xasprintf("wrote more than %zu MiB of files", job->disk_bytes >> 20);
    case ENDING_OUTPUT_LIMIT:
        return xasprintf("printed more than %zu MiB", job->output_bytes >> 20);
    case ENDING_TASK_LIMIT:
        return xasprintf("had more than %zu processes and threads", job->tasks);
    default:
        return xasprintf("exited with status %d", outcome->code);
    }
}

void outcome_free(struct outcome *outcome)
{
    buffer_free(&outcome->output);
}
