/* A zip of the students' pages, under the names that Moodle or Canvas takes back. */
#ifndef CUGRADE_FEEDBACK_ZIP_H
#define CUGRADE_FEEDBACK_ZIP_H

#include "store/results.h"

/* `output` may be NULL. Tells the TA on stderr who is left out. Returns 0 if that is nobody who has
 * work, 1 otherwise, and -1 if nothing could be written. */
int feedback_zip_write(struct results *results, const char *platform, bool insist,
                       const char *output, struct error *err);

#endif
