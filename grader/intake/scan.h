/* Inside intake: one look at SUBMISSIONS.
 *
 * It has two halves, which meet in the temporary table `found`, so that memory does not grow with
 * the class. The first finds files, copies them and reads their names. The second groups the files
 * that were handed in together, and records each group's attempts. */
#ifndef CUGRADE_SCAN_H
#define CUGRADE_SCAN_H

#include "course/assignment.h"
#include "intake/names.h"
#include "intake/uploads.h"
#include "sandbox/sandbox.h"

struct scan {
    struct store *store;
    struct uploads uploads;
    const struct course *course;
    const struct jail *jail;
    const struct limits *limits;
    const char *zone;
    struct error *err;
};

/* The first half, for a folder or a single file. */
int scan_collect(struct scan *scan, const char *submissions);

/* The second half. */
int scan_record(struct scan *scan);

/* Whether an entry of the drop folder came with cugrade or is hidden. */
bool scan_passes_over(const struct course *course, const char *name);

/* Says whose a file or folder is. `member` is its path in the drop folder or in a download. */
bool scan_read_label(struct scan *scan, const char *member, struct label *label);

/* Whether the name is so surely one student's that what it holds cannot be other students' work. */
bool scan_is_one_students(struct scan *scan, const char *name);

/* Leaves a note for staff, of a kind that the table intake_notes lists. */
void scan_note(struct scan *scan, const char *kind, const char *subject, const char *detail);

#endif
