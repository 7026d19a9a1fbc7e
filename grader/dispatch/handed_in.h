/* What an upload holds besides the code that is compiled, for staff's pages: every file's name, the
 * text of notes such as a README, and a copy of each PDF as RESULTS/documents/SHA256.pdf. */
#ifndef CUGRADE_HANDED_IN_H
#define CUGRADE_HANDED_IN_H

#include "judge/run_result.h"

/* Adds the files of the unpacked upload to the result. */
int handed_in_record(const char *tree, const char *results_path, struct run_result *result,
                     struct error *err);

#endif
