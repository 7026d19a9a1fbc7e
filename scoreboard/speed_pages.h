/* public/speed-N.html: the ranks in one case, where N numbers the assignment's cases. */
#ifndef CUGRADE_SPEED_PAGES_H
#define CUGRADE_SPEED_PAGES_H

#include "store/results.h"

/* Writes one for each plot that has been laid out, and removes any other. */
int speed_pages_write(struct results *results, struct error *err);

/* Adds them, as they are on the disk, to a fingerprint. */
uint64_t speed_pages_fingerprint(const struct results *results, uint64_t so_far);

#endif
