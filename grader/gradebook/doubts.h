/* Inside the gradebook: why somebody who has no upload may have handed in work all the same. */
#ifndef CUGRADE_DOUBTS_H
#define CUGRADE_DOUBTS_H

#include "gradebook/entrants.h"

/* Sets the doubts of each such entrant, whose attempts are listed. Students read them, so they name
 * no file and nobody else. */
void doubts_raise(struct people *people, struct entrant *entrants, size_t count);

#endif
