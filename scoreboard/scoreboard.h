/* The reports. They are made from the database alone; docs/reports.md describes them. */
#ifndef CUGRADE_SCOREBOARD_H
#define CUGRADE_SCOREBOARD_H

#include <stdio.h>

#include "store/results.h"

/* Brings grades.csv, grades.json, public/, staff/ and feedback/ up to date with one moment of the
 * database, and spares the pages that are so already (update.h). Call it outside a transaction,
 * once a change has been scored. It may go on beside a grading. */
int scoreboard_write(struct results *results, struct error *err);

/* The same, but replaces every file, and first checks the whole database for damage. */
int scoreboard_rewrite_all(struct results *results, struct error *err);

/* Prints the class as a table, and where the reports are. Of a large class it shows the leaders and
 * those who need a TA's attention. A failure sticks to the store. */
void scoreboard_print_table(struct results *results, FILE *stream);

#endif
