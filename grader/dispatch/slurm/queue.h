/* Slurm's commands. A job array is known by its name, which is chosen before it is submitted, so
 * there is no moment at which a kill could lose track of one. */
#ifndef CUGRADE_QUEUE_H
#define CUGRADE_QUEUE_H

#include "base/list.h"

struct queue_state {
    size_t running, waiting;
    char reason[128]; /* for which the first of them waits */
};

/* Submits `command`, to which each job of the array adds its number. They start in `folder`, and
 * write their logs there. */
int queue_submit(const char *name, const struct list *options, const struct list *command,
                 const char *folder, struct error *err);

/* `request` is the text of the options that it was submitted with, which say on which clusters to
 * look for it. */
int queue_look(const char *name, const char *request, struct queue_state *state, struct error *err);
int queue_cancel(const char *name, const char *request, struct error *err);

/* What queue_cancel runs, for a person to type. Free it. */
char *queue_cancel_command(const char *name, const char *request);

#endif
