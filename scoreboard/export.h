/* Grades in the forms that learning platforms take. */
#ifndef CUGRADE_EXPORT_H
#define CUGRADE_EXPORT_H

#include "store/results.h"

struct export
{
    const char *platform; /* canvas, moodle, gradescope or autolab */
    bool insist;          /* provisional grades go too */

    /* For a gradebook. */
    const char *gradebook;
    const char *encoding, *columns; /* as in base/table.h */
    const char *output;             /* NULL for RESULTS/exports/PLATFORM.csv */
    const char *column;             /* Canvas's; NULL if the choice is plain */
    const char *part;               /* total, bonus or rest; NULL for total */
    double out_of; /* what full base points become; NAN to leave points as they are */
    bool cap;      /* nothing above the platform's maximum */
    bool comments; /* fill in Moodle's feedback comments too */

    /* For result files: print this student's, and write none. */
    const char *student_id;
};

/* Exports the grades that may go, and tells the TA on stderr about the others. Returns 0 if none
 * was held back or found no place, 1 if some were, and -1 if nothing could be exported. */
int export_grades(struct results *results, const struct export *export, struct error *err);

#endif
