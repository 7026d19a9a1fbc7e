#include "dispatch/slurm/queue.h"

#include <stdio.h>
#include <string.h>

#include "base/embed.h"
#include "base/files.h"
#include "base/text.h"
#include "sandbox/sandbox.h"

EMBED(queue_task_script, "grader/dispatch/slurm/task.sh");

enum { PATIENCE_MS = 120000, MOST_OUTPUT_BYTES = 1 << 20 };

static int run(const struct list *argv, struct buffer *output, struct error *err)
{
    /* A user's own defaults must not hide jobs from us, or keep sbatch from returning. */
    static const char *const DEFAULTS[] = {"SQUEUE_PARTITION", "SQUEUE_STATES", "SQUEUE_ACCOUNT",
                                           "SQUEUE_USERS",     "SQUEUE_QOS",    "SBATCH_WAIT"};
    for (size_t i = 0; i < COUNT(DEFAULTS); i++)
        unsetenv(DEFAULTS[i]);
    struct job job = {.argv = argv->items, .wall_ms = PATIENCE_MS, .kept_bytes = MOST_OUTPUT_BYTES};
    return sandbox_run_tool(&job, output, err);
}

/* What the option gives to --clusters or -M, in any way that sbatch takes it, or NULL. `next` is
 * the word after it, or NULL. */
static const char *clusters_of(const char *option, const char *next)
{
    if (text_starts(option, "-M"))
        return option[2] ? option + 2 : next;
    size_t length = strcspn(option, "=");
    if (length < strlen("--cluster") || strncmp(option, "--clusters", length) != 0)
        return NULL;
    return option[length] ? option + length + 1 : next;
}

/* Adds the options that pick out the array. Slurm heeds the last that names clusters. */
static void add_selection(struct list *argv, const char *name, const char *request)
{
    SCOPED_LIST struct list options = {0};
    list_split(&options, request, " ");
    const char *clusters = NULL;
    for (char **at = options.items; at && *at; at++) {
        const char *named = clusters_of(at[0], at[1]);
        clusters = named ? named : clusters;
    }
    if (clusters)
        list_addf(argv, "--clusters=%s", clusters);
    list_addf(argv, "--name=%s", name);
}

int queue_submit(const char *name, const struct list *options, const struct list *command,
                 const char *folder, struct error *err)
{
    SCOPED_FREE char *script = path_join(folder, "task.sh");
    SCOPED_LIST struct list argv = {0};
    list_add(&argv, "sbatch", "--output=%A_%a.log", "--open-mode=append", "--chdir", folder);
    list_extend(&argv, options);
    list_add(&argv, "--job-name", name, script);
    list_extend(&argv, command);
    if (file_write(script, queue_task_script, strlen(queue_task_script), err))
        return -1;
    return run(&argv, NULL, err);
}

int queue_look(const char *name, const char *request, struct queue_state *state, struct error *err)
{
    SCOPED_LIST struct list argv = {0}, lines = {0};
    SCOPED_BUFFER struct buffer output = {0};
    list_add(&argv, "squeue", "--noheader", "--all", "--array", "--format=task %t %r");
    add_selection(&argv, name, request);
    if (run(&argv, &output, err))
        return -1;
    *state = (struct queue_state){0};
    list_split(&lines, buffer_text(&output), "\n");
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        if (!text_starts(line, "task PD "))
            state->running += text_starts(line, "task ");
        else if (!state->waiting++)
            snprintf(state->reason, sizeof state->reason, "%s", line + strlen("task PD "));
    }
    return 0;
}

int queue_cancel(const char *name, const char *request, struct error *err)
{
    SCOPED_LIST struct list argv = {0};
    list_add(&argv, "scancel");
    add_selection(&argv, name, request);
    return run(&argv, NULL, err);
}

char *queue_cancel_command(const char *name, const char *request)
{
    SCOPED_LIST struct list argv = {0};
    list_add(&argv, "scancel");
    add_selection(&argv, name, request);
    return list_join(&argv, " ");
}
