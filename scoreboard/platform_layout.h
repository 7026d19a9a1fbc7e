/* Where things are in a Canvas gradebook or a Moodle grading worksheet. */
#ifndef CUGRADE_PLATFORM_LAYOUT_H
#define CUGRADE_PLATFORM_LAYOUT_H

#include "base/table.h"
#include "scoreboard/export.h"

struct layout {
    struct table table;  /* its ROLE_POINTS is the column to fill in */
    const char *maximum; /* as the file writes it; "" if it does not say */
    const char *excused; /* the grade that means it, or NULL */
    bool skips_above_maximum;
    int can_change; /* Moodle's column that says so of each grade, or -1 */
};

/* Free the table also after a failure. */
int layout_read(struct layout *layout, const struct export *export, struct error *err);

/* Whether the platform would skip a grade in this row. */
bool layout_is_locked(const struct layout *layout, const struct sheet_row *row);

/* The number of points in a cell, or NAN. */
double layout_points(const char *cell);

/* Refuses to fill in a column that is on another scale than the table `exported`, unless the user
 * has said what full base points are worth there. */
int layout_check_scale(const struct layout *layout, const struct export *export,
                       struct store *store, struct error *err);

#endif
