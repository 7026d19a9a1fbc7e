/* Fills in the gradebook that a TA downloaded from Canvas or Moodle. Only the cells that get a
 * grade change, and none is ever blanked. */
#ifndef CUGRADE_PLATFORM_SHEET_H
#define CUGRADE_PLATFORM_SHEET_H

#include "scoreboard/export.h"
#include "scoreboard/tally.h"

/* Takes the grades from the table `exported`, and appends the whole new file to *filled. */
int platform_sheet_fill(struct store *store, const struct export *export, struct buffer *filled,
                        struct tally *tally, struct error *err);

#endif
