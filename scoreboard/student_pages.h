/* The two pages about each student: feedback/ID.html and staff/students/ID.html. */
#ifndef CUGRADE_STUDENT_PAGES_H
#define CUGRADE_STUDENT_PAGES_H

#include "scoreboard/second_process.h"
#include "scoreboard/update.h"

/* If many are stale, a second process begins to write them while the caller does other work. */
void student_pages_start(struct results *results, const struct update *update,
                         struct second_process *process);

/* Writes those that are still stale, and removes the pages of former students. */
int student_pages_finish(struct results *results, struct update *update,
                         struct second_process *process, struct error *err);

/* Of the student's pages as they are on the disk. */
uint64_t student_pages_fingerprint(const struct results *results, const char *student_id);

#endif
