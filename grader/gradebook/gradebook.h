/* The gradebook: facts in, decisions logged, derived tables out.
 *
 *     arrivals.h                      uploads and rosters come in
 *     marks.h, rulings.h, release.h,  staff decide, through the log of decision.h
 *       amendments.h and the like
 *     records.h, people.h,            the stored facts become entrants, for score/ to grade
 *       entrants.h
 *     save.h                          the grades become the tables behind the views
 *
 * Whatever changes a grade adds a fact and calls gradebook_update, in one transaction. There is no
 * other lock, so staff can work during a grading. */
#ifndef CUGRADE_GRADEBOOK_H
#define CUGRADE_GRADEBOOK_H

#include "course/assignment.h"
#include "gradebook/entrants.h"
#include "score/grade.h"
#include "store/results.h"

struct gradebook {
    struct results *results;
    const struct course *course;
    const struct assignment *assignment;
};

/* The class, graded in memory. The three arrays of entrants match. */
struct scored_class {
    struct arena arena;
    struct policy policy;
    struct records records;
    struct people people;
    struct entrant *entrants;
    struct class_facts facts;
    struct class_grades grades;
};

#define SCOPED_SCORED_CLASS SCOPED(scored_class_free)

/* Names the first mistake in the assignment's policy, with its line. */
int gradebook_check_policy(const struct assignment *assignment, struct error *err);

/* Works the grades out and changes nothing. Free *class also after a failure. */
int gradebook_score(const struct gradebook *gradebook, struct scored_class *class,
                    struct error *err);
void scored_class_free(struct scored_class *class);

/* Works them out and brings the derived tables up to date, after which reports need the database
 * alone. Once the grades are released, this is also what holds a new rank. */
int gradebook_update(const struct gradebook *gradebook, struct error *err);

/* The same at the end of long work, by the assignment's files as they are now: staff may have
 * changed the policy meanwhile. */
int gradebook_update_afresh(const struct gradebook *gradebook, struct error *err);

#define BIND_TESTBED(testbed)                                                                      \
    BIND("gpu", (testbed)->gpu), BIND("toolkit", (testbed)->toolkit),                              \
        BIND("flags", (testbed)->flags)

/* Records that the class is being graded on that testbed, whose runs are preferred from now on. */
void gradebook_note_grading(const struct gradebook *gradebook, const struct testbed *testbed);

/* Records that the runs so far have had all their rounds, so that late arrivals can be ranked. */
void gradebook_end_grading(const struct gradebook *gradebook);

/* Prints what a TA should know about the grades as they stand, such as an extension that names
 * nobody in the class. Usually that is nothing. */
int gradebook_print_warnings(struct store *store, struct error *err);

#endif
