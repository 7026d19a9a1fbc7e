/* Does with the handout what a student does: unpacks it, and runs `make selfcheck` on its starter.
 */
#ifndef CUGRADE_REHEARSAL_H
#define CUGRADE_REHEARSAL_H

#include "compile/compiler.h"

/* Adds a complaint, with what selfcheck printed, unless it built the starter and ran its cases. */
int rehearsal_run(const struct compiler *compiler, struct list *complaints, struct error *err);

#endif
