/* The release holds the ranks that were given, so that no later change lowers anybody else. Both
 * functions log a decision. */
#ifndef CUGRADE_RELEASE_H
#define CUGRADE_RELEASE_H

#include "gradebook/gradebook.h"

int release_grades(const struct gradebook *gradebook, const struct actor *actor, struct error *err);

/* Lets go of the held ranks. Those that take their place are held in turn. */
int release_rerank(const struct gradebook *gradebook, const struct actor *actor, struct error *err);

#endif
