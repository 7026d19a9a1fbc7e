#include "sandbox/sandbox.h"

#include <string.h>

#include "base/clock.h"
#include "base/text.h"

static int await(struct child *child, struct outcome *outcome, struct error *err)
{
    double wall_ms = child->job.wall_ms;
    while (child_poll(child, 100) && (!wall_ms || clock_ms() - child->started_ms < wall_ms)) {
    }
    int status = child_finish(child, ENDING_TIME_LIMIT, err);
    *outcome = child->outcome;
    return status;
}

int sandbox_run(const struct job *job, struct outcome *outcome, struct error *err)
{
    struct child child;
    *outcome = (struct outcome){0};
    return child_start(&child, job, err) ? -1 : await(&child, outcome, err);
}

static int await_tool(struct child *child, struct buffer *output, struct error *err)
{
    SCOPED_OUTCOME struct outcome outcome = {0};
    if (await(child, &outcome, err))
        return -1;
    if (output)
        buffer_add(output, outcome.output.data, outcome.output.length);
    if (outcome_succeeded(&outcome))
        return 0;
    while (text_ends(buffer_text(&outcome.output), "\n"))
        outcome.output.data[--outcome.output.length] = '\0';
    SCOPED_FREE char *how = outcome_describe(&outcome, &child->job);
    SCOPED_FREE char *said = text_from_bytes(outcome.output.data, outcome.output.length);
    return error_set(err, "%s %s%s%s", child->job.argv[0], how, *said ? ":\n" : "", said);
}

int sandbox_run_tool(const struct job *job, struct buffer *output, struct error *err)
{
    struct child child;
    return child_start(&child, job, err) ? -1 : await_tool(&child, output, err);
}

int sandbox_run_tools(const struct job *jobs, size_t count, struct error *err)
{
    SCOPED_FREE struct child *children = xcalloc(count, sizeof *children);
    size_t started = 0;
    while (started < count && child_start(&children[started], &jobs[started], err) == 0)
        started++;
    int status = started < count ? -1 : 0;
    for (size_t i = 0; i < started; i++) {
        struct error later;
        status |= await_tool(&children[i], NULL, status ? &later : err);
    }
    return status;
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
