/* Staff's marks and comments, from a spreadsheet. */
#ifndef CUGRADE_MARKS_H
#define CUGRADE_MARKS_H

#include "store/store.h"

/* Logs a decision for each row that says something new. The file has a column of ids, and one of
 * points, of comments or both. `column` may name the heading of the points, which is then the label
 * of rows that have none of their own. A mark replaces the student's earlier one of that label.
 * Call it within a transaction, and roll that back if it fails. */
int marks_import(struct store *store, const char *path, const char *column, struct error *err);

#endif
