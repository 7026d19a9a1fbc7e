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
};

/* Free the table also after a failure. */
int layout_read(struct layout *layout, const struct export *export, struct error *err);

#endif
