/* Notices that what was built is the starter, since a 0 for it would otherwise go unexplained. */
#ifndef CUGRADE_UNTOUCHED_H
#define CUGRADE_UNTOUCHED_H

#include "compile/build.h"
#include "judge/run_result.h"

/* Adds a finding under the rule `starter` if all of the build's files are the starter's, spacing
 * aside. It is a note, or up for review if `tree`, the unpacked upload, has other work in it. */
int untouched_check(const struct compiler *compiler, const struct build *build, const char *tree,
                    struct run_result *result, struct error *err);

#endif
