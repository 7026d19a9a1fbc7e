/* Inside the gradebook: writes a scored class into the tables of schema/2-grades.sql.
 *
 * A student's rows are first only fingerprinted, and written if that is not the revision that they
 * have. So a change costs what it changes, and reports can tell which pages are stale. */
#ifndef CUGRADE_SAVE_H
#define CUGRADE_SAVE_H

#include "gradebook/gradebook.h"

/* Also adds the facts that scoring gives rise to: new pseudonyms, and ranks to hold. Failures stick
 * to the store. */
void save_class(struct store *store, struct scored_class *class);

/* save_for_staff.c: the derived tables and settings of schema/3-staff.sql. */
void save_for_staff(const struct gradebook *gradebook, struct scored_class *class);

/* One student's rows, on their way to the store or, if that is NULL, into the fingerprint. */
struct student_rows {
    struct store *store;
    uint64_t fingerprint;
    struct scored_class *class;
    const struct student *student;
    const struct grade *grade;
    const struct student_grade *own;
    const char *pseudonym;
};

/* student_rows.c. When they go to the store, the fingerprint is their revision. */
void student_rows_put(struct student_rows *rows);

#endif
