/* Adds up a student's total and writes down why, a line for each step. */
#ifndef CUGRADE_TOTALS_H
#define CUGRADE_TOTALS_H

#include "score/grade.h"

void totals_add_up(struct arena *arena, const struct assignment_facts *assignment,
                   const struct grade *grade, struct student_grade *student);

/* The student's bonus in the problem at that position, and why they have no rank in it, or "". */
double totals_bonus(const struct grade *grade, const struct student_grade *student, size_t problem);
const char *totals_unranked(const struct grade *grade, const struct student_grade *student,
                            size_t problem);

#endif
