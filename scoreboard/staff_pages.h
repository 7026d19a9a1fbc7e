/* The staff's pages about the class: all of staff/ but students/ and pairs/. docs/staff-pages.md
 * describes them. Those about the runs show no points, so most updates leave them as they are. */
#ifndef CUGRADE_STAFF_PAGES_H
#define CUGRADE_STAFF_PAGES_H

#include "store/results.h"

/* Both fill pages from the snapshot, and remove those of former cases and rules. The plots must
 * have been laid out, and `plotted` says whether there are any. */
int staff_pages_write_runs(struct results *results, bool plotted, struct error *err);
int staff_pages_write_grades(struct results *results, struct error *err);

/* Adds the pages about the runs, as they are on the disk, to a fingerprint. */
uint64_t staff_pages_fingerprint_runs(uint64_t so_far, const struct results *results);

#endif
