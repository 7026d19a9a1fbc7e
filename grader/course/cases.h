/* Reads public.ini and hidden.ini, where each section [PROBLEM/NAME] is a case. */
#ifndef CUGRADE_CASES_H
#define CUGRADE_CASES_H

#include "course/assignment.h"

/* Adds the file's cases to the assignment's exercises. */
int cases_add(struct assignment *assignment, const struct config *file, bool hidden,
              struct error *err);

/* Settles the sizes that hidden cases give as ranges, once the secret is known. Names, texts and
 * versions stay as they were, so only those who judge need to. */
int cases_draw(const struct assignment *assignment,
               uint64_t (*derive)(const void *secret, const char *label), const void *secret,
               struct error *err);

/* Keeps only the cases whose PROBLEM/NAME is the shell pattern or fits it, and fails if none does.
 */
int cases_select(struct assignment *assignment, const char *pattern, struct error *err);

size_t testcase_input_bytes(const struct testcase *test);

/* Whether they are two cases of one shape. */
bool testcase_is_twin(const struct testcase *a, const struct testcase *b);

#endif
