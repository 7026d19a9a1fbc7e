/* A private temporary folder under $TMPDIR. It is locked for as long as its owner lives, so the
 * folders of owners that were killed can be told from those in use, and swept away. */
#ifndef CUGRADE_SCRATCH_H
#define CUGRADE_SCRATCH_H

#include "base/memory.h"

struct scratch {
    char *path;
    int lock_fd;
};

#define SCOPED_SCRATCH SCOPED(scratch_remove)

int scratch_make(struct scratch *scratch, struct error *err);
void scratch_remove(struct scratch *scratch);

/* Removes this user's scratch folders whose owners are gone, and sandboxes stranded in them. */
void scratch_sweep(void);

/* Fails if their disk is so full that a compiler might run out of room. */
int scratch_check_room(struct error *err);

/* The folder that holds them. Free it. */
char *scratch_parent(void);

#endif
