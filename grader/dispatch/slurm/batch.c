#include "dispatch/slurm/batch.h"

#include "base/files.h"
#include "dispatch/slurm/wire.h"

static void transfer_order(struct wire *wire, struct task *task)
{
    wire_text(wire, &task->token);
    WIRE_NUMBER(wire, task->submission_id);
    wire_text(wire, &task->student_id);
    wire_text(wire, &task->label);
    wire_text(wire, &task->file_name);
    wire_text(wire, &task->sha256);
    WIRE_NUMBER(wire, task->proposed);
    WIRE_NUMBER(wire, task->first_round);
    WIRE_NUMBER(wire, task->rounds);
    wire_list(wire, &task->cases);
}

static void transfer_nodes(struct wire *wire, void *item)
{
    struct nodes *nodes = item;
    wire_text(wire, &nodes->request);
    wire_text(wire, &nodes->gpu);
    wire_text(wire, &nodes->toolkit);
    wire_text(wire, &nodes->flags);
}

static void transfer_batch(struct wire *wire, void *item)
{
    struct batch *batch = item;
    wire_text(wire, &batch->name);
    wire_text(wire, &batch->errand);
    WIRE_NUMBER(wire, batch->stage);
    wire_text(wire, &batch->cases_version);
    transfer_nodes(wire, &batch->nodes);
    wire_text(wire, &batch->backend);
    WIRE_NUMBER(wire, batch->sandbox);
    wire_list(wire, &batch->secret);
    WIRE_NUMBER(wire, batch->jobs);
    wire_text(wire, &batch->control_problem);
    wire_text(wire, &batch->control_case);
    WIRE_NUMBER(wire, batch->usual_ms);
    WIRE_NUMBER(wire, batch->drift);
    WIRE_NUMBER(wire, batch->orders_per_task);
    struct tasks *tasks = &batch->tasks;
    for (size_t i = 0; wire_more(wire, i < tasks->count); i++)
        transfer_order(wire,
                       wire->reading ? ARRAY_ADD(tasks->items, tasks->count) : &tasks->items[i]);
}

static void transfer_note(struct wire *wire, void *item)
{
    struct note *note = item;
    wire_text(wire, &note->node);
    wire_text(wire, &note->words);
    WIRE_NUMBER(wire, note->node_is_unfit);
}

char *batch_path(const char *results_path, const char *name)
{
    return xasprintf("%s/slurm/%s", results_path, name);
}

int batch_save(struct batch *batch, const char *results_path, struct error *err)
{
    SCOPED_FREE char *path = batch_path(results_path, "batch");
    return wire_save(path, transfer_batch, batch, err);
}

int batch_load(struct batch *batch, const char *results_path, struct error *err)
{
    SCOPED_FREE char *path = batch_path(results_path, "batch");
    return wire_load(path, transfer_batch, batch, err);
}

void batch_free(struct batch *batch)
{
    free(batch->name);
    free(batch->errand);
    free(batch->cases_version);
    nodes_free(&batch->nodes);
    free(batch->backend);
    list_free(&batch->secret);
    free(batch->control_problem);
    free(batch->control_case);
    tasks_free(&batch->tasks);
    *batch = (struct batch){0};
}

void batch_remove(const char *results_path)
{
    SCOPED_FREE char *folder = batch_path(results_path, "");
    SCOPED_LIST struct list paths = {0};
    folder_match(folder, "batch", &paths);
    folder_match(folder, "cugrade-*", &paths);
    for (size_t i = 0; i < paths.count; i++)
        folder_remove(paths.items[i]);
}

int nodes_save(struct nodes *nodes, const char *results_path, struct error *err)
{
    SCOPED_FREE char *path = batch_path(results_path, "nodes");
    return wire_save(path, transfer_nodes, nodes, err);
}

int nodes_load(struct nodes *nodes, const char *results_path, struct error *err)
{
    SCOPED_FREE char *path = batch_path(results_path, "nodes");
    return wire_load(path, transfer_nodes, nodes, err);
}

void nodes_forget(const char *results_path)
{
    SCOPED_FREE char *path = batch_path(results_path, "nodes");
    folder_remove(path);
}

void nodes_free(struct nodes *nodes)
{
    free(nodes->request);
    free(nodes->gpu);
    free(nodes->toolkit);
    free(nodes->flags);
    *nodes = (struct nodes){0};
}

char *note_path(const struct batch *batch, const char *results_path, size_t task, bool done)
{
    SCOPED_FREE char *name = xasprintf("%s/%zu.%s", batch->name, task, done ? "done" : "trouble");
    return batch_path(results_path, name);
}

int note_save(struct note *note, const char *path, struct error *err)
{
    return wire_save(path, transfer_note, note, err);
}

int note_load(struct note *note, const char *path, struct error *err)
{
    return wire_load(path, transfer_note, note, err);
}

void note_free(struct note *note)
{
    free(note->node);
    free(note->words);
}
