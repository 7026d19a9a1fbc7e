/* Where things are in a Canvas gradebook or a Moodle grading worksheet. */
#ifndef CUGRADE_PLATFORM_LAYOUT_H
#define CUGRADE_PLATFORM_LAYOUT_H

#include "base/sheet.h"

struct layout {
    const struct sheet_row *header;

    /* Columns, or -1. */
    int number; /* the platform's own for a student, perhaps after a word */
    int ids[3]; /* those that may hold a roster's id */
    int grade;

    const char *maximum; /* as the file writes it; "" if it does not say */
    const char *excused; /* the grade that means it, or NULL */
    bool skips_above_maximum;
};

/* `column` names the assignment: its heading, its title or its number. NULL will do if the
 * gradebook has no other. */
int layout_of_canvas(const struct sheet *sheet, const char *column, struct layout *layout,
                     struct error *err);
int layout_of_moodle(const struct sheet *sheet, struct layout *layout, struct error *err);

#endif
