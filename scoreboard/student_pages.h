/* The two pages about each student: feedback/ID.html and staff/students/ID.html. */
#ifndef CUGRADE_STUDENT_PAGES_H
#define CUGRADE_STUDENT_PAGES_H

#include "scoreboard/update.h"

/* Writes those that are stale, and removes the pages of former students. */
int student_pages_write(struct results *results, struct update *update, struct error *err);

/* Of the student's pages as they are on the disk. */
uint64_t student_pages_fingerprint(const struct results *results, const char *student_id);

#endif
