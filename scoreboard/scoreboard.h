/* The reports. They are made from the database alone; docs/reports.md describes them. */
#ifndef CUGRADE_SCOREBOARD_H
#define CUGRADE_SCOREBOARD_H

#include <stdio.h>

#include "store/results.h"

/* Replaces grades.csv, grades.json, public/, staff/ and feedback/, each file whole and all from one
 * moment of the database. Call it outside a transaction, and after score_update if anything has
 * changed. It may go on beside a grading. */
int scoreboard_write(struct results *results, struct error *err);

/* Prints the class as a table, and where the reports are. Of a large class it shows the leaders and
 * those who need a TA's attention. A failure sticks to the store. */
void scoreboard_print_table(struct results *results, FILE *stream);

#endif
