/* Staff's marks, given one by one or from a spreadsheet. A mark replaces the student's earlier one
 * of that label, and the report says so. Only what is new is logged. Call these functions within a
 * transaction, and roll that back if they fail. */
#ifndef CUGRADE_MARKS_H
#define CUGRADE_MARKS_H

#include "gradebook/gradebook.h"

/* As staff typed it; no string is NULL. With nothing but a label, it takes the mark away. */
struct mark {
    const char *label;
    const char *items;  /* the names of the rubric's, with commas between */
    const char *points; /* "" to go by the items, also when the rubric changes their worth */
    const char *comment;
};

/* `who` is an id or a team's name. */
int marks_give(const struct gradebook *gradebook, const struct actor *actor, const char *who,
               const struct mark *mark, struct buffer *report, struct error *err);

struct marks_file {
    const char *path;
    const char *column;  /* the heading of the points, and their usual label; may be NULL */
    const char *columns; /* as in base/table.h; may be NULL */
    double most;         /* that a mark may give, besides what [marks] says; may be INFINITY */
};

/* marks_import.c. The file has a column of ids or teams, and one of points, of comments or both. */
int marks_import(const struct gradebook *gradebook, const struct actor *actor,
                 const struct marks_file *file, struct buffer *report, struct error *err);

/* The two steps that both share. The first gives NAN points for "". */
int marks_read_amount(const char *text, const char *label, double most, struct amount *amount,
                      struct error *err);

/* With `keeps_points`, only the comment is new, and the rest of the earlier mark stays. */
void marks_record(struct store *store, const struct actor *actor, const char *student_id,
                  struct decision mark, bool keeps_points, struct buffer *report);

#endif
