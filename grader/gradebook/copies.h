/* Inside the gradebook: the pairs of similar sources.
 *
 * They follow from the attempts that can count, the starter and the known solutions. Finding them
 * takes seconds in a large class, so they are kept with a fingerprint of those three, and found
 * again only when it changes. */
#ifndef CUGRADE_COPIES_H
#define CUGRADE_COPIES_H

#include "gradebook/gradebook.h"

/* Gives each attempt among the class's facts the pairs that are kept for it. */
void copies_read(struct store *store, struct scored_class *class);

/* For a class that has been scored. Returns 1 if it replaced the pairs, and 0 if they held. */
int copies_update(const struct gradebook *gradebook, const struct scored_class *class,
                  struct error *err);

#endif
