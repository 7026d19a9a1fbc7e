#include "gpu/gpu.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "base/files.h"
#include "base/text.h"

/* The driver is loaded in a process of its own: it does not survive a fork, and hangs with a faulty
 * card. */
static int probe(const char *program, const char *busy_uuid, struct buffer *answer,
                 struct error *err)
{
    SCOPED_LIST struct list argv = {0};
    list_add(&argv, program, "probe", "--busy", busy_uuid);
    struct job job = {.argv = argv.items, .wall_ms = 60000};
    SCOPED_OUTCOME struct outcome outcome = {0};
    if (sandbox_run(&job, &outcome, err))
        return -1;
    buffer_add(answer, outcome.output.data, outcome.output.length);
    if (outcome_succeeded(&outcome))
        return 0;
    SCOPED_FREE char *how = outcome_describe(&outcome, &job);
    if (outcome.ending == ENDING_EXITED)
        return error_set(err, "%s", buffer_text(answer));
    return error_set(err, "the NVIDIA driver does not answer: asking it %s", how);
}

static void find_devices(struct gpu *gpu, const char *nodes)
{
    SCOPED_LIST struct list patterns = {0};
    list_split(&patterns, nodes, " ");
    for (size_t i = 0; i < patterns.count; i++) {
        SCOPED_FREE char *path = path_join("/dev", patterns.items[i]);
        SCOPED_FREE char *folder = path_parent(path);
        folder_match(folder, path_name(path), &gpu->devices);
    }
}

static void add_gpu(struct gpus *gpus, const char *line)
{
    SCOPED_LIST struct list fields = {0};
    list_split(&fields, line, "\t");
    if (fields.count != 6 + GPU_FACT_COUNT ||
        (gpus->count && !text_equal(fields.items[1], gpus->items[0].model)))
        return;
    struct gpu *gpu = ARRAY_ADD(gpus->items, gpus->count);
    snprintf(gpu->uuid, sizeof gpu->uuid, "%s", fields.items[0]);
    snprintf(gpu->model, sizeof gpu->model, "%s", fields.items[1]);
    gpu->capability = (int)strtol(fields.items[2], NULL, 10);
    gpu->driver_major = (int)strtol(fields.items[3], NULL, 10);
    gpu->exclusive = text_equal(fields.items[4], "exclusive");
    find_devices(gpu, fields.items[5]);
    for (size_t i = 0; i < GPU_FACT_COUNT; i++)
        gpu->facts[i] = (int)strtol(fields.items[6 + i], NULL, 10);
}

int gpus_find(struct gpus *gpus, const char *program, struct error *err)
{
    *gpus = (struct gpus){0};
    SCOPED_BUFFER struct buffer answer = {0};
    if (probe(program, "", &answer, err))
        return -1;
    SCOPED_LIST struct list lines = {0};
    list_split(&lines, buffer_text(&answer), "\n");
    for (size_t i = 0; i < lines.count; i++)
        add_gpu(gpus, lines.items[i]);
    return gpus->count ? 0 : error_set(err, "the NVIDIA driver sees no card");
}

int gpus_hold(struct gpus *gpus, const char *program, struct error *err)
{
    if (!gpus->count || gpus->holder.outer)
        return 0;
    list_add(&gpus->holder_argv, program, "probe", "--hold");
    return child_start(&gpus->holder, &(struct job){.argv = gpus->holder_argv.items}, err);
}

void gpus_free(struct gpus *gpus)
{
    struct error ignored;
    child_finish(&gpus->holder, ENDING_EXITED, &ignored);
    outcome_free(&gpus->holder.outcome);
    list_free(&gpus->holder_argv);
    for (size_t i = 0; i < gpus->count; i++)
        list_free(&gpus->items[i].devices);
    free(gpus->items);
    *gpus = (struct gpus){0};
}

bool gpu_is_busy(const struct gpu *gpu, const char *program)
{
    SCOPED_BUFFER struct buffer answer = {0};
    struct error ignored;
    return !probe(program, gpu->uuid, &answer, &ignored) &&
           text_starts(buffer_text(&answer), "busy");
}

static int lock(const struct gpu *gpu, const char *name, int operation, struct error *err)
{
    /* Not under TMPDIR, which differs between users. O_CREAT is refused on another user's file. */
    SCOPED_FREE char *path = xasprintf("/tmp/cugrade-%s.%s", gpu->uuid, name);
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW);
    if (fd < 0 && (fd = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_CREAT, 0644)) >= 0)
        fchmod(fd, 0644);
    if (fd >= 0 && flock(fd, operation) == 0)
        return fd;
    (void)error_errno(err, "cannot lock '%s'", path);
    descriptor_release(&fd);
    return -1;
}

int turn_take(struct turn *turn, const struct gpu *gpu, bool alone, struct error *err)
{
    alone |= gpu->exclusive;
    /* Those who want to be alone hold the queue's lock shared. The others need it exclusively, so
     * they wait until nobody wants to be alone. */
    *turn = (struct turn){true, lock(gpu, "queue", alone ? LOCK_SH : LOCK_EX, err), -1};
    if (turn->queue_fd >= 0)
        turn->card_fd = lock(gpu, "lock", alone ? LOCK_EX : LOCK_SH, err);
    if (!alone)
        descriptor_release(&turn->queue_fd);
    return turn->card_fd < 0 ? -1 : 0;
}

void turn_end(struct turn *turn)
{
    if (!turn->held)
        return;
    descriptor_release(&turn->card_fd);
    descriptor_release(&turn->queue_fd);
    turn->held = false;
}
