/* Makes the archive that a student hands in. */
#ifndef CUGRADE_PACK_H
#define CUGRADE_PACK_H

#include "selfcheck/selfcheck.h"

/* Writes STEM.tar.gz into the current folder, holding STEM/, and prints what is in it. */
int pack_solution(const struct solution *solution, const struct assignment *assignment,
                  const char *stem, struct error *err);

#endif
