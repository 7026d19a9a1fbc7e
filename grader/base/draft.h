/* A file that is written under another name and then put in place, so that a reader sees the old
 * or the new. A process has one draft at a time in any folder. */
#ifndef CUGRADE_DRAFT_H
#define CUGRADE_DRAFT_H

#include <stdbool.h>
#include <sys/types.h>

#include "base/buffer.h"

struct draft {
    char *path, *partial;
    int fd;
    int failure; /* the errno of the first write that failed */
};

#define SCOPED_DRAFT SCOPED(draft_close)

/* What this process calls a file that is not yet whole. Free it. */
char *draft_name(void);

/* Makes the file's folder if need be. */
int draft_open(struct draft *draft, const char *path, mode_t mode, struct error *err);

/* A failure is reported by draft_commit. */
void draft_add(struct draft *draft, const void *bytes, size_t count);

/* Moves the text into the draft if there is much of it, so that a long file is never held whole.
 * The draft may be NULL. */
void draft_relieve(struct draft *draft, struct buffer *text);

/* Puts the file in place; `durably` also waits until it is on the disk. */
int draft_commit(struct draft *draft, bool durably, struct error *err);

/* Throws it away unless it was committed. */
void draft_close(struct draft *draft);

/* Removes the drafts of killed processes, anywhere below the folder. */
void draft_sweep(const char *path);

#endif
