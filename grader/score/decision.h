/* What staff do to grades, kept in a log that says who, when and why. A decision takes effect with
 * the next score_update. */
#ifndef CUGRADE_DECISION_H
#define CUGRADE_DECISION_H

#include "store/store.h"

/* The columns of the table decisions. Leave out what does not apply. */
struct decision {
    const char *action;
    const char *student_id;
    int64_t original_id;
    const char *problem, *subject, *severity, *detail;
    double points; /* NAN for a mark that is only a comment */
    const char *reason;
};

void decision_record(struct store *store, const struct decision *decision);

/* The id as the database spells it, or NULL and an error. Letter case, and the leading zeros that
 * spreadsheets drop, matter only where they tell two students apart. Free it. */
char *decision_find_student(struct store *store, const char *id, struct error *err);

/* Finds the student's attempt of that number, or with 0 the one that counts. */
int decision_find_attempt(struct store *store, const char *student_id, int number,
                          int64_t *original_id, struct error *err);

#endif
