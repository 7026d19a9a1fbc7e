/* What Slurm's jobs answer. A note is a file in RESULTS/slurm/BATCH/ that holds one message:
 *
 *     N.done       task N has its result in the inbox
 *     N.trouble    a job had to leave task N undone
 *     NODE.unfit   the trouble was with that node, and not with a task
 *
 * Plain files need no room on the node's own disk, whose being full may be the trouble. */
#ifndef CUGRADE_NOTES_H
#define CUGRADE_NOTES_H

#include "base/list.h"

#define NOTE_DONE ".done"
#define NOTE_TROUBLE ".trouble"
#define NOTE_UNFIT ".unfit"

/* `folder` is the batch's. Both add this node's name to the message. */
int note_task(const char *folder, size_t task, bool done, const char *message, struct error *err);
int note_unfit_node(const char *folder, const char *message, struct error *err);

bool note_says_done(const char *folder, size_t task);

/* The message, or NULL if it cannot be read. Free it. */
char *note_read(const char *path);

#endif
