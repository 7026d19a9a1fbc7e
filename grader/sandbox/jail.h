/* Decides what jailed jobs see and which system calls they may make. */
#ifndef CUGRADE_JAIL_H
#define CUGRADE_JAIL_H

#include "sandbox/sandbox.h"

#define SCOPED_JAIL SCOPED(jail_close)

/* Jobs will see the system's programs and libraries, cugrade's own libraries and the `tools` files
 * and folders, read-only. They will see nothing of the `secret` folders, even one that lies inside
 * those, as cases do under /usr/local/share. Either list may be NULL. Fails, with the remedy,
 * unless a trial job runs. */
int jail_open(struct jail *jail, const struct list *tools, const struct list *secret,
              struct error *err);
void jail_close(struct jail *jail);

#endif
