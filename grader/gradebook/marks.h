/* Staff's marks and comments, from a spreadsheet. */
#ifndef CUGRADE_MARKS_H
#define CUGRADE_MARKS_H

#include "gradebook/gradebook.h"

struct marks_file {
    const char *path;
    const char *column;  /* the heading of the points, and their usual label; may be NULL */
    const char *columns; /* as in base/table.h; may be NULL */
    double most;         /* that a mark may give, besides what [marks] says; may be INFINITY */
};

/* Logs a decision for each row that says something new. The file has a column of ids or teams, and
 * one of points, of comments or both. A mark replaces the student's earlier one of that label, and
 * the report says so. Call it within a transaction, and roll that back if it fails. */
int marks_import(const struct gradebook *gradebook, const struct actor *actor,
                 const struct marks_file *file, struct buffer *report, struct error *err);

#endif
