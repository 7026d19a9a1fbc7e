#include "dispatch/slurm/follow.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/text.h"
#include "dispatch/interrupt.h"
#include "dispatch/progress.h"
#include "dispatch/slurm/notes.h"
#include "dispatch/slurm/queue.h"

enum { FRUITLESS_ARRAYS = 3, PAUSE_US = 500000, LONGEST_SILENCE_MS = 600000 };

/* A cluster's controller serves everybody, so it is asked less and less often. */
enum { FIRST_GAP_MS = 1000, LONGEST_GAP_MS = 30000 };

struct follower {
    const struct executor_settings *settings;
    const struct slurm_request *request;
    const struct batch *batch;
    const char *results_path;
    bool *done;      /* for each task */
    char **troubles; /* likewise: the latest, or NULL */
    size_t left;
    struct list unfit_nodes;
    struct progress progress;
    int fruitless; /* arrays submitted since a task was last done */
    double ask_at_ms, gap_ms, answered_ms;
    struct list said;
};

/* Prints the line, unless it has been printed for this array already. */
static void say(struct follower *follower, const char *line)
{
    if (list_has(&follower->said, line))
        return;
    list_add(&follower->said, line);
    puts(line);
}

static int tell_listener(const struct follower *follower, size_t index, bool done,
                         const char *message, struct error *err)
{
    const struct task_listener *listener = &follower->settings->listener;
    return listener->task_ended(listener->context, &follower->batch->tasks.items[index], done,
                                message, err);
}

static int take_done(struct follower *follower, size_t index, const char *message,
                     struct error *err)
{
    follower->done[index] = true;
    follower->left--;
    follower->fruitless = 0;
    if (follower->progress.total)
        progress_done(&follower->progress, &follower->batch->tasks.items[index], message);
    return tell_listener(follower, index, true, message, err);
}

static void take_trouble(struct follower *follower, size_t index, const char *message)
{
    free(follower->troubles[index]);
    follower->troubles[index] = xstrdup(message);
    SCOPED_FREE char *line = xasprintf("Trouble %s", message);
    say(follower, line);
}

static int read_task_note(struct follower *follower, const char *path, struct error *err)
{
    size_t index = strtoul(path_name(path), NULL, 10);
    if (index >= follower->batch->tasks.count || follower->done[index])
        return 0;
    SCOPED_FREE char *message = note_read(path);
    if (message && text_ends(path, NOTE_DONE))
        return take_done(follower, index, message, err);
    if (message)
        take_trouble(follower, index, message);
    unlink(path);
    return 0;
}

/* A job that could not read the batch names no task, so its message stands for all without one. */
static void read_node_note(struct follower *follower, const char *path)
{
    const char *name = path_name(path);
    SCOPED_FREE char *node = xasprintf("%.*s", (int)(strlen(name) - strlen(NOTE_UNFIT)), name);
    SCOPED_FREE char *message = note_read(path);
    if (!list_has(&follower->unfit_nodes, node))
        list_add(&follower->unfit_nodes, node);
    for (size_t i = 0; message && i < follower->batch->tasks.count; i++)
        if (!follower->done[i] && !follower->troubles[i])
            take_trouble(follower, i, message);
    unlink(path);
}

static int read_notes(struct follower *follower, struct error *err)
{
    SCOPED_FREE char *folder = batch_path(follower->results_path, follower->batch->name);
    SCOPED_LIST struct list paths = {0};
    folder_match(folder, "*", &paths);
    for (size_t i = 0; i < paths.count; i++) {
        if (text_ends(paths.items[i], NOTE_UNFIT))
            read_node_note(follower, paths.items[i]);
        else if (read_task_note(follower, paths.items[i], err))
            return -1;
    }
    return 0;
}

/* Adds the option that names the jobs with tasks left, and returns how many those are. */
static size_t add_array(const struct follower *follower, struct list *options)
{
    const struct batch *batch = follower->batch;
    SCOPED_LIST struct list jobs = {0};
    for (size_t i = 0, next_job = 0; i < batch->tasks.count; i++) {
        size_t job = i / batch->tasks_per_job;
        if (follower->done[i] || job < next_job)
            continue;
        list_addf(&jobs, "%zu", job);
        next_job = job + 1;
    }
    SCOPED_FREE char *numbers = list_join(&jobs, ",");
    list_addf(options, "--array=%s%%%d", numbers, (int)follower->request->jobs_at_once);
    return jobs.count;
}

/* Slurm heeds only the last such option, so this one repeats the user's. */
static void add_exclusion(const struct follower *follower, struct list *options)
{
    static const char EXCLUDE[] = "--exclude=";
    SCOPED_LIST struct list nodes = {0};
    for (size_t i = 0; i < options->count; i++)
        if (text_starts(options->items[i], EXCLUDE))
            list_add(&nodes, options->items[i] + strlen(EXCLUDE));
    list_extend(&nodes, &follower->unfit_nodes);
    SCOPED_FREE char *names = list_join(&nodes, ",");
    if (nodes.count)
        list_addf(options, "%s%s", EXCLUDE, names);
}

static int submit(struct follower *follower, struct error *err)
{
    const struct executor_settings *settings = follower->settings;
    const char *name = follower->batch->name;
    SCOPED_LIST struct list options = {0}, command = {0};
    list_extend(&options, &follower->request->options);
    size_t count = add_array(follower, &options);
    add_exclusion(follower, &options);
    list_add(&command, settings->course->program, "slurm-task", "--course", settings->course->root,
             "--cache", settings->course->cache, "--assignment", settings->assignment->name,
             follower->results_path, name);
    SCOPED_FREE char *logs = batch_path(follower->results_path, "logs");
    if (queue_submit(name, &options, &command, logs, err))
        return -1;
    printf("Submitted %zu job%s as %s. If you leave, the same command picks up from here.\n", count,
           text_plural(count), name);
    list_free(&follower->said);
    follower->fruitless++;
    follower->gap_ms = FIRST_GAP_MS;
    return 0;
}

/* Returns 1 if it is time to give up. */
static int submit_rest(struct follower *follower, struct error *err)
{
    /* The last notes may have come while Slurm was being asked. */
    if (read_notes(follower, err))
        return -1;
    if (!follower->left || follower->fruitless >= FRUITLESS_ARRAYS)
        return 1;
    if (submit(follower, err) == 0)
        return 0;
    /* Slurm refuses a job for which no node is left. The nodes' trouble is then the cause. */
    if (follower->unfit_nodes.count)
        return 1;
    if (follower->left == follower->batch->tasks.count)
        batch_remove(follower->results_path);
    return error_set(err, "%s\nThe section [slurm] of '%s' says what to ask for.", err->text,
                     follower->settings->assignment->config.path);
}

/* Returns as submit_rest does. */
static int ask_slurm(struct follower *follower, struct error *err)
{
    struct queue_state state;
    if (queue_look(follower->batch->name, follower->batch->nodes.request, &state, err)) {
        if (!follower->answered_ms || clock_ms() - follower->answered_ms > LONGEST_SILENCE_MS)
            return -1;
        say(follower, "Slurm does not answer; still trying.");
        return 0;
    }
    follower->answered_ms = clock_ms();
    if (!state.running && !state.waiting)
        return submit_rest(follower, err);
    SCOPED_FREE char *line =
        xasprintf("Slurm: %zu running, %zu waiting%s%s.", state.running, state.waiting,
                  state.waiting ? ", reason: " : "", state.reason);
    say(follower, line);
    return 0;
}

static int follow(struct follower *follower, struct error *err)
{
    if (read_notes(follower, err))
        return -1;
    progress_start(&follower->progress, follower->left, 1);
    int status = 0;
    while (!status && follower->left && !interrupt_came()) {
        if (clock_ms() >= follower->ask_at_ms) {
            status = ask_slurm(follower, err);
            follower->ask_at_ms = clock_ms() + follower->gap_ms;
            follower->gap_ms = fmin(follower->gap_ms * 1.25, LONGEST_GAP_MS);
        } else {
            usleep(PAUSE_US);
            status = read_notes(follower, err);
        }
    }
    if (!interrupt_came())
        return status < 0 ? -1 : 0;
    SCOPED_FREE char *cancel =
        queue_cancel_command(follower->batch->name, follower->batch->nodes.request);
    return error_set(err, "interrupted; the jobs go on, unless you `%s`", cancel);
}

static int give_up_rest(struct follower *follower, struct error *err)
{
    SCOPED_FREE char *logs = batch_path(follower->results_path, "logs");
    SCOPED_FREE char *lost = xasprintf(
        "its job ended without a result; see '%s', which the nodes must be able to write", logs);
    for (size_t i = 0; i < follower->batch->tasks.count; i++) {
        const struct task *task = &follower->batch->tasks.items[i];
        const char *trouble = follower->troubles[i] ? follower->troubles[i] : lost;
        if (follower->done[i])
            continue;
        progress_trouble(&follower->progress, task, trouble, false);
        if (tell_listener(follower, i, false, trouble, err))
            return -1;
        (void)error_set(err, "%s", trouble);
    }
    batch_remove(follower->results_path);
    return (int)follower->left;
}

int follow_batch(const struct executor_settings *settings, const struct slurm_request *request,
                 const struct batch *batch, struct error *err)
{
    size_t count = batch->tasks.count;
    SCOPED_FREE bool *done = xcalloc(count, sizeof *done);
    SCOPED_FREE char **troubles = xcalloc(count, sizeof *troubles);
    struct follower follower = {settings, request,  batch, settings->results_path,
                                done,     troubles, count, .gap_ms = FIRST_GAP_MS};
    interrupt_catch();
    int status = follow(&follower, err) ? -1 : give_up_rest(&follower, err);
    interrupt_release();
    for (size_t i = 0; i < count; i++)
        free(troubles[i]);
    list_free(&follower.unfit_nodes);
    list_free(&follower.said);
    return status;
}
