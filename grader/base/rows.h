/* For table.c: which rows under the header are people's. */
#ifndef CUGRADE_ROWS_H
#define CUGRADE_ROWS_H

#include "base/table.h"

/* Sets the table's people, and the lines that are passed over. Refuses a second header with other
 * columns, and a cell in which a stray quotation mark has swallowed a row. */
int rows_sort_out(struct table *table, struct error *err);

#endif
