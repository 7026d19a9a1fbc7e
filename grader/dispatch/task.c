#include "dispatch/task.h"

#include <sodium.h>
#include <string.h>

struct task *tasks_add(struct tasks *tasks, const char *token, const char *label,
                       const char *file_name, const char *sha256)
{
    unsigned char random[12];
    char hex[2 * sizeof random + 1];
    randombytes_buf(random, sizeof random);
    sodium_bin2hex(hex, sizeof hex, random, sizeof random);
    struct task *task = ARRAY_ADD(tasks->items, tasks->count);
    task->token = xstrdup(token ? token : hex);
    task->label = xstrdup(label);
    task->file_name = xstrdup(file_name);
    task->sha256 = xstrdup(sha256);
    return task;
}

static void task_free(struct task *task)
{
    free(task->token);
    free(task->student_id);
    free(task->label);
    free(task->file_name);
    free(task->sha256);
    list_free(&task->cases);
}

void tasks_remove(struct tasks *tasks, size_t index)
{
    struct task *task = &tasks->items[index];
    task_free(task);
    memmove(task, task + 1, (--tasks->count - index) * sizeof *task);
}

void tasks_free(struct tasks *tasks)
{
    for (size_t i = 0; i < tasks->count; i++)
        task_free(&tasks->items[i]);
    free(tasks->items);
    *tasks = (struct tasks){0};
}
